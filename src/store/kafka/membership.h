#pragma once

#include "store/kafka/client.h"

namespace cadastre::store::kafka {

// A place in the consumer group that chooses the leader: whoever is assigned the system topic's
// one partition. Destroying it leaves the group, so the others choose at once. For one thread.
class Membership {
 public:
  static Result<std::unique_ptr<Membership>> join(const Cluster& cluster);
  ~Membership();

  // Waits a moment for news, and says whether this node is the chosen one. After an error,
  // join again.
  Result<bool> chosen();

 private:
  static void rebalance(rd_kafka_t* handle, rd_kafka_resp_err_t change,
                        rd_kafka_topic_partition_list_t* partitions, void* opaque);

  std::string group_;
  bool chosen_ = false;
  bool expired_ = false;
  rd_kafka_resp_err_t last_complaint_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  std::unique_ptr<Client> client_;
};

}  // namespace cadastre::store::kafka
