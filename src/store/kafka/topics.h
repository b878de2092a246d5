#pragma once

#include <string>
#include <vector>

#include "store/kafka/client.h"

namespace cadastre::store::kafka {

enum class Isolation { kCommitted, kUncommitted };
Properties::value_type isolation_property(Isolation isolation);

// Asks the brokers about the logs' topics, and creates them. Safe to call from any thread.
class Topics {
 public:
  static Result<Topics> connect(const Cluster& cluster, Isolation isolation);

  // The logs that have a topic. Fails if one has more than one partition.
  Result<std::vector<std::string>> existing_logs() const;

  // Fails if a topic could lose data. Gives each topic's `max.message.bytes`.
  Result<Offsets> check(const std::vector<std::string>& logs) const;

  // Returns once the topics, which may be there already, can be used.
  Result<void> create(const std::vector<std::string>& logs) const;

  // Where a reader of this isolation stops for now. Tries again until `time` has passed.
  Result<Offsets> ends(const std::vector<std::string>& logs, std::chrono::milliseconds time) const;

 private:
  using Metadata = Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy>;
  using Event = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;

  Topics(const Layout& layout, std::unique_ptr<Client> client)
      : layout_(layout), client_(std::move(client)) {}
  Result<Metadata> metadata(bool all_topics, int timeout_ms) const;
  Result<Offsets> ask_ends(const std::vector<std::string>& logs, int timeout_ms) const;
  Result<Event> administer(
      std::string_view action,
      const std::function<void(const rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)>& send) const;

  Layout layout_;
  std::unique_ptr<Client> client_;
};

}  // namespace cadastre::store::kafka
