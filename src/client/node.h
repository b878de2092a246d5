#pragma once

#include <string>
#include <vector>

#include "cadastre/client.h"
#include "cadastre/result.h"

namespace cadastre::client {

// One address of the registry.
struct Node {
  std::string url;  // Without credentials or a final slash: fit for a message.
  std::string username;
  std::string password;
};

// Checks the URLs, and that each has one kind of credentials at most.
Result<std::vector<Node>> nodes_of(const ClientSettings& settings);

}  // namespace cadastre::client
