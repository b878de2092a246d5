#pragma once

#include <librdkafka/rdkafka.h>

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "store/engines.h"
#include "store/kafka/layout.h"

namespace cadastre::store::kafka {

using Clock = std::chrono::steady_clock;
using Properties = std::map<std::string, std::string>;
using Message = Owned<rd_kafka_message_t, rd_kafka_message_destroy>;
using PartitionList = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;
using Queue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;

// What every part of the Kafka store is told.
struct Cluster {
  Layout layout;
  StoreSettings settings;

  std::string property(const std::string& name, const std::string& otherwise) const {
    const auto found = settings.kafka_properties.find(name);
    return found == settings.kafka_properties.end() ? otherwise : found->second;
  }
};

// A librdkafka handle whose complaints go to our log.
class Client {
 public:
  struct Role {
    rd_kafka_type_t type = RD_KAFKA_CONSUMER;
    // The user's properties win over `defaults`, and lose to `required`.
    Properties defaults;
    Properties required;
    // Sets callbacks, which find `owner` through owner_of().
    void (*configure)(rd_kafka_conf_t*) = nullptr;
    void* owner = nullptr;
  };
  static Result<std::unique_ptr<Client>> create(const Cluster& cluster, const Role& role);
  static void* owner_of(void* opaque) { return static_cast<Client*>(opaque)->owner_; }

  rd_kafka_t* handle() const { return handle_.get(); }

  // "Kafka could not ACTION: CAUSE", with the latest connection failure, which often says more.
  Error failure(std::string_view action, std::string_view cause) const;
  Error failure(std::string_view action, rd_kafka_resp_err_t code) const;

 private:
  static void log(const rd_kafka_t* handle, int level, const char* facility, const char* text);

  void* owner_ = nullptr;
  mutable std::mutex mutex_;
  std::string connection_failure_;
  Clock::time_point connection_failed_at_;
  Owned<rd_kafka_t, rd_kafka_destroy> handle_;
};

}  // namespace cadastre::store::kafka
