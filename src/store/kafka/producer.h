#pragma once

#include <span>
#include <stop_token>

#include "store/kafka/client.h"

namespace cadastre::store::kafka {

// The right to write, for one term of one leader. For one thread at a time.
class Producer {
 public:
  // Has the brokers abort what earlier producers left open, and refuse them from now on.
  static Result<std::unique_ptr<Producer>> fence_others(const Cluster& cluster,
                                                        const std::stop_token& stop);
  ~Producer();

  // Commits the records as one write, and gives the offset after it in the system log. After an
  // error it may have landed, and the producer is of no more use.
  Result<int64_t> commit(std::span<const Record> records);

 private:
  static void delivered(rd_kafka_t*, const rd_kafka_message_t* message, void* opaque);
  Result<void> send(const RecordView& record);
  Result<void> await_deliveries();
  Result<void> check(std::string_view action, rd_kafka_error_t* outcome) const;

  Layout layout_;
  bool fenced_ = true;
  int undelivered_ = 0;
  rd_kafka_resp_err_t delivery_error_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  Offsets ends_;
  std::unique_ptr<Client> client_;
  std::map<std::string, Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>, std::less<>> topics_;
};

}  // namespace cadastre::store::kafka
