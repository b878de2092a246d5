#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cadastre/client.h"
#include "client/connection.h"
#include "client/node.h"

namespace cadastre::client {

// Gets a call answered by some node: failover, retries and backoff. Safe to call from any thread.
class Transport {
 public:
  Transport(ClientSettings settings, std::vector<Node> nodes);

  // The body of a successful answer.
  Result<std::string> send(const Call& call);

 private:
  Result<std::string> bearer_token() const;
  Attempt attempt(const Node& node, const Call& call, const std::string& bearer_token);
  void wait_before(int round) const;

  const ClientSettings settings_;
  const std::vector<Node> nodes_;
  std::atomic<size_t> last_good_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace cadastre::client
