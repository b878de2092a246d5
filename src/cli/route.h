#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace cadastre::cli {

// Where a command line leads.
struct Route {
  const Command* command = nullptr;  // A group, if the words stop short of a command.
  std::string path;                  // "cadastre schema create".
  std::vector<std::string> rest;     // The words that did not name it.
};

// Follows command names through `words`. Options may stand before and between them.
Result<Route> find_route(const Command& root, std::span<const std::string> words);

// The option that `word` ("--name" or "-n") spells, in `command` or below it; null if none.
const Option* find_option(const Command& command, std::string_view word);

}  // namespace cadastre::cli
