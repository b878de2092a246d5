#include "store/kafka/reader.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/json.h"
#include "base/try.h"

namespace cadastre::store::kafka {
namespace {

using namespace std::chrono_literals;

constexpr auto kLoadPatience = 15s;
constexpr auto kQueryPatience = 2500ms;
constexpr auto kReadPatience = 3s;
constexpr auto kTimeBetweenQueries = 1s;
// Compaction drops a tombstone after delete.retention.ms, a day by default. A node that has been
// away for a good part of that cannot know what it has missed.
constexpr auto kLongestAbsence = 1h;

Error behind() {
  return {ErrorCode::kUnavailable, "This node is still reading from Kafka. Try again in a moment."};
}

}  // namespace

Result<void> Reader::start() {
  TRY(load({}));
  following_ = std::jthread([this](const std::stop_token& stop) { keep_following(stop); });
  asking_ = std::jthread([this](const std::stop_token& stop) { keep_asking_for_ends(stop); });
  return {};
}

Result<void> Reader::load(const std::stop_token& stop) {
  const std::string system(kSystemLog);
  consumer_ = TRY(Consumer::create(cluster_, Isolation::kCommitted));
  consumer_->add(system);
  assembler_.emplace(replica_, cluster_.settings.kafka_ignore_seq);

  const std::vector<std::string> logs = TRY(topics_.existing_logs());
  Offsets ends = TRY(topics_.ends(logs, kLoadPatience));
  const int64_t system_end = TRY(topics_.ends({system}, kLoadPatience)).at(system);
  TRY(consumer_->poll_until(
      sink_, [&] { return stop.stop_requested() || assembler_->position(system) >= system_end; }));
  const Offsets recorded = assembler_->recorded_ends();
  TRY(check_format());
  TRY(check_nothing_is_lost(recorded, TRY(topics_.existing_logs())));

  if (stop.stop_requested()) return behind();
  ends.erase(system);
  assembler_->begin_publishing(ends);
  TRY(consumer_->poll_until(sink_, [&] {
    settle();
    return stop.stop_requested() || loaded_;
  }));
  const std::lock_guard lock(mutex_);
  last_up_to_date_ = std::chrono::system_clock::now();
  return {};
}

Result<void> Reader::check_format() const {
  const std::string& version = assembler_->progress().format_version;
  if (version == kFormatVersion) return {};
  return Error{ErrorCode::kStoreFailed,
               fmt::format("The topic {} has format version {}, and this Cadastre reads version "
                           "{}. Run a newer Cadastre.",
                           cluster_.layout.topic_of(kSystemLog), quote(version), kFormatVersion)};
}

Result<void> Reader::check_nothing_is_lost(const Offsets& recorded,
                                           const std::vector<std::string>& logs) const {
  if (recorded.empty()) return {};
  // A write's marker may have reached the system topic and not yet the others.
  const Topics uncommitted = TRY(Topics::connect(cluster_, Isolation::kUncommitted));
  Offsets ends = TRY(uncommitted.ends(logs, kLoadPatience));
  for (const auto& [log, end] : recorded)
    if (ends[log] < end)
      return Error{ErrorCode::kStoreFailed,
                   fmt::format("The topic {} ends at offset {}, but Cadastre has written up to {}: "
                               "it was deleted, cut short or copied. Restore it. To go on with "
                               "what it holds now, stop every "
                               "node and write a tombstone with the key {}{} to the topic {}.",
                               cluster_.layout.topic_of(log), ends[log], end, kEndKeyPrefix, log,
                               cluster_.layout.topic_of(kSystemLog))};
  return {};
}

void Reader::keep_following(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    Result<void> done = loaded_ ? follow() : load(stop);
    if (done || stop.stop_requested()) continue;
    spdlog::error("{} Reading everything again.", done.error().message);
    {
      const std::scoped_lock lock(replica_mutex_, mutex_);
      loaded_ = false;
      progress_ = {};
      replica_.reset();
    }
    std::this_thread::sleep_for(1s);
  }
}

Result<void> Reader::follow() {
  if (!TRY(consumer_->poll(sink_))) return {};
  {
    const std::lock_guard lock(mutex_);
    if (std::chrono::system_clock::now() - last_up_to_date_ > kLongestAbsence)
      return Error{ErrorCode::kUnavailable, "This node has been away from Kafka for long."};
  }
  settle();
  return check_format();
}

void Reader::settle() {
  {
    const std::lock_guard lock(replica_mutex_);
    assembler_->settle();
    loaded_ = assembler_->progress().system_offset >= 0;
  }
  for (const std::string& log : assembler_->awaited_logs()) consumer_->add(log);
  const std::lock_guard lock(mutex_);
  progress_ = assembler_->progress();
  changed_.notify_all();
}

// On a thread of its own, because librdkafka's query can outlast its time limit. Every write ends
// in the system log, so the registries' logs need no query; other programs write to the default.
void Reader::keep_asking_for_ends(const std::stop_token& stop) {
  const std::vector<std::string> logs = {std::string(kDefaultLog), std::string(kSystemLog)};
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const int64_t answering = questions_;
    lock.unlock();
    const Result<Offsets> ends = topics_.ends(logs, kQueryPatience);
    reachability_.record(ends ? Result<void>() : ends.error());
    lock.lock();
    if (ends) {
      ends_ = {ends->at(logs[0]), ends->at(logs[1])};
      if (has_published(ends_)) last_up_to_date_ = std::chrono::system_clock::now();
      answered_ = answering;
    }
    changed_.notify_all();
    if (ends)
      asked_.wait_for(lock, stop, kTimeBetweenQueries, [&] { return questions_ > answered_; });
  }
}

Result<void> Reader::catch_up() {
  TRY(reachability_.check());
  std::unique_lock lock(mutex_);
  const int64_t question = ++questions_;
  asked_.notify_one();
  changed_.wait_for(lock, kReadPatience,
                    [&] { return answered_ >= question || !reachability_.check(); });
  if (answered_ >= question) return await(lock, ends_, kReadPatience);
  TRY(reachability_.check());
  return behind();
}

Result<void> Reader::await_system_offset(int64_t offset) {
  std::unique_lock lock(mutex_);
  return await(lock, {.of_system = offset}, 2 * kReadPatience);
}

Result<void> Reader::await(std::unique_lock<std::mutex>& lock, Ends ends, Clock::duration time) {
  if (!changed_.wait_for(lock, time, [&] { return has_published(ends); })) return behind();
  return {};
}

bool Reader::has_published(Ends ends) const {
  return progress_.default_offset >= ends.of_default && progress_.system_offset >= ends.of_system;
}

Result<void> Reader::while_still(const std::function<void()>& action) {
  const std::lock_guard lock(replica_mutex_);
  if (!loaded_) return behind();
  action();
  return {};
}

Progress Reader::progress() const {
  const std::lock_guard lock(mutex_);
  return progress_;
}

int64_t Reader::lag() const {
  const std::lock_guard lock(mutex_);
  return std::max<int64_t>(0, ends_.of_default - progress_.default_offset) +
         std::max<int64_t>(0, ends_.of_system - progress_.system_offset);
}

}  // namespace cadastre::store::kafka
