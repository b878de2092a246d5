#pragma once

#include <functional>
#include <map>

#include "store/kafka/topics.h"

namespace cadastre::store::kafka {

// Reads any number of logs over one set of connections, outside any group. For one thread.
class Consumer {
 public:
  struct Sink {
    std::function<void(const Entry&)> record;
    // The log has nothing more before `offset`. Markers and compaction leave gaps, so its last
    // record need not say so.
    std::function<void(std::string_view log, int64_t offset)> end;
  };

  static Result<std::unique_ptr<Consumer>> create(const Cluster& cluster, Isolation isolation);
  ~Consumer();

  // Does nothing if the log is being read already.
  void add(const std::string& log, int64_t offset = RD_KAFKA_OFFSET_BEGINNING);

  // Waits a moment, hands over what has come, and says whether anything had. After an error,
  // records may be missing for good: start again with a new consumer.
  Result<bool> poll(const Sink& sink);

  // Polls until `done`; fails if nothing comes for long.
  Result<void> poll_until(const Sink& sink, const std::function<bool()>& done);

 private:
  Layout layout_;
  std::unique_ptr<Client> client_;
  Queue queue_;
  std::map<std::string, Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>> topics_;
  std::map<const rd_kafka_topic_t*, std::string> logs_;
  std::string last_complaint_;
};

}  // namespace cadastre::store::kafka
