#pragma once

#include <atomic>
#include <thread>

#include "store/kafka/membership.h"
#include "store/kafka/producer.h"
#include "store/kafka/reader.h"

namespace cadastre::store::kafka {

// Stands for election, and writes while this node leads. The group only says who should try; it is
// the brokers' fencing that keeps a former leader from committing. Safe to call from any thread.
class Leadership {
 public:
  Leadership(const Cluster& cluster, Reader& reader);

  bool leading() const { return leading_; }
  // Empty if the log names none, or this node in a term that is over.
  std::string leader_url() const;

  // As Store::write().
  Result<void> write(const std::function<Result<std::vector<Record>>()>& decide);

 private:
  void keep_standing(const std::stop_token& stop);
  Result<void> serve_as_member(const std::stop_token& stop);
  Result<void> take_over(const std::stop_token& stop);
  Result<void> stay_in_office();
  void step_down();
  Result<void> commit(std::span<const Record> records);
  Result<void> check_still_leading();
  Result<void> check_no_foreign_writer();

  const Cluster& cluster_;
  Reader& reader_;
  std::atomic<bool> leading_ = false;

  std::mutex mutex_;
  std::unique_ptr<Producer> producer_;
  // The leader record of this node's latest term.
  std::string term_;
  int64_t foreign_offset_at_takeover_ = -1;
  Clock::time_point last_commit_;

  std::jthread standing_;
};

}  // namespace cadastre::store::kafka
