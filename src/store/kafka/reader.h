#pragma once

#include <condition_variable>
#include <thread>

#include "store/kafka/assembler.h"
#include "store/kafka/consumer.h"
#include "store/reachability.h"

namespace cadastre::store::kafka {

// Keeps a replica up to date with the committed records of every log. Safe to call from any thread.
class Reader {
 public:
  // `topics` must see committed records only.
  Reader(const Cluster& cluster, const Topics& topics, Replica& replica)
      : cluster_(cluster), topics_(topics), replica_(replica) {}

  // Loads what is there, and then follows.
  Result<void> start();

  // As Store::catch_up().
  Result<void> catch_up();
  // Waits until the system log is published up to `offset`.
  Result<void> await_system_offset(int64_t offset);

  // Runs `action` while the replica is loaded and gets no call.
  Result<void> while_still(const std::function<void()>& action);

  Progress progress() const;
  int64_t lag() const;
  const Reachability& reachability() const { return reachability_; }

 private:
  struct Ends {
    int64_t of_default = 0;
    int64_t of_system = 0;
  };

  Result<void> load(const std::stop_token& stop);
  Result<void> check_nothing_is_lost(const Offsets& recorded,
                                     const std::vector<std::string>& logs) const;
  Result<void> check_format() const;
  Result<void> follow();
  void settle();
  void keep_following(const std::stop_token& stop);
  void keep_asking_for_ends(const std::stop_token& stop);
  Result<void> await(std::unique_lock<std::mutex>& lock, Ends ends, Clock::duration time);
  bool has_published(Ends ends) const;

  const Cluster& cluster_;
  const Topics& topics_;
  Reachability reachability_;

  // For the thread that reads.
  std::unique_ptr<Consumer> consumer_;
  std::optional<Assembler> assembler_;
  const Consumer::Sink sink_{
      [this](const Entry& entry) {
        const std::lock_guard lock(replica_mutex_);
        assembler_->add(entry);
      },
      [this](std::string_view log, int64_t offset) { assembler_->reach(log, offset); }};

  std::mutex replica_mutex_;
  Replica& replica_;
  bool loaded_ = false;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable_any asked_;
  Progress progress_;
  Ends ends_;
  // One query for the ends answers every question asked before it began.
  int64_t questions_ = 0;
  int64_t answered_ = 0;
  std::chrono::system_clock::time_point last_up_to_date_;

  std::jthread following_;
  std::jthread asking_;
};

}  // namespace cadastre::store::kafka
