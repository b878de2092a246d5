#include "store/kafka/leadership.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "base/digest.h"
#include "base/json.h"
#include "base/try.h"
#include "store/kafka/undo.h"

namespace cadastre::store::kafka {
namespace {

using namespace std::chrono_literals;

// Brokers forget a transactional id that has been idle, by default for a week.
constexpr auto kLongestIdleTime = 1h;

Error not_leading() { return {ErrorCode::kMisdirected, "Another node has the lead."}; }

}  // namespace

Leadership::Leadership(const Cluster& cluster, Reader& reader)
    : cluster_(cluster),
      reader_(reader),
      standing_([this](const std::stop_token& stop) { keep_standing(stop); }) {}

std::string Leadership::leader_url() const {
  const std::string leader = reader_.progress().leader;
  std::string url = leader.substr(leader.find(' ') + 1);
  return leading_ || url != cluster_.settings.advertised_url ? url : "";
}

// After any doubt this node joins the group anew. If it simply took over again, it could fence a
// rightful leader that it has not heard of.
void Leadership::keep_standing(const std::stop_token& stop) {
  spdlog::info("This node stands for election as {}.", quote(cluster_.settings.advertised_url));
  while (!stop.stop_requested()) {
    const Result<void> served = serve_as_member(stop);
    if (served || stop.stop_requested()) continue;
    spdlog::warn("This node cannot lead for now. {}", served.error().message);
    std::this_thread::sleep_for(250ms);
  }
}

Result<void> Leadership::serve_as_member(const std::stop_token& stop) {
  const std::unique_ptr<Membership> membership = TRY(Membership::join(cluster_));
  Result<void> outcome;
  while (outcome && !stop.stop_requested()) {
    const Result<bool> chosen = membership->chosen();
    if (!chosen)
      outcome = chosen.error();
    else if (!*chosen)
      step_down();
    else if (const std::unique_lock lock(mutex_, std::try_to_lock); lock)
      outcome = producer_ ? stay_in_office() : take_over(stop);
  }
  step_down();
  return outcome;
}

Result<void> Leadership::take_over(const std::stop_token& stop) {
  const Topics uncommitted = TRY(Topics::connect(cluster_, Isolation::kUncommitted));
  producer_ = TRY(Producer::fence_others(cluster_, stop));
  const std::string log(kDefaultLog);
  // Nothing aborts the half of a write that an unfenced leader left, and readers wait for its end.
  if (cluster_.settings.kafka_unfenced)
    TRY(producer_->commit(std::vector<Record>{{log, std::string(kNoopKey)}}));
  TRY(reader_.catch_up());
  std::vector<Record> records = TRY(undo_aborted_records(
      cluster_, reader_.progress().default_write_end, TRY(uncommitted.ends({log}, 5s)).at(log)));
  term_ = fmt::format("{} {}", random_uuid(), cluster_.settings.advertised_url);
  records.push_back({log, std::string(kNoopKey)});
  records.push_back({std::string(kSystemLog), std::string(kLeaderKey), term_});
  TRY(commit(records));
  foreign_offset_at_takeover_ = reader_.progress().foreign_offset;
  leading_ = true;
  spdlog::info("This node leads.");
  return {};
}

Result<void> Leadership::stay_in_office() {
  if (!leading_) return Error{ErrorCode::kUnavailable, "It is unsure of its last write."};
  TRY(check_still_leading());
  if (Clock::now() - last_commit_ > kLongestIdleTime) return commit({});
  return {};
}

void Leadership::step_down() {
  if (leading_.exchange(false)) spdlog::info("This node no longer leads.");
  const std::lock_guard lock(mutex_);
  producer_.reset();
}

Result<void> Leadership::write(const std::function<Result<std::vector<Record>>()>& decide) {
  if (!leading_) return not_leading();  // Without waiting for a takeover that holds the lock.
  const std::lock_guard lock(mutex_);
  if (!leading_) return not_leading();
  TRY(check_still_leading());
  TRY(check_no_foreign_writer());
  const std::vector<Record> records = TRY(decide());
  if (records.empty()) {
    // No commit will show whether the decision was made on the latest state.
    TRY(reader_.catch_up());
    return check_still_leading();
  }
  Result<void> committed = commit(records);
  if (!committed) {
    spdlog::error("{}", committed.error().message);
    leading_ = false;
  }
  return committed;
}

Result<void> Leadership::commit(std::span<const Record> records) {
  TRY(reader_.await_system_offset(TRY(producer_->commit(records))));
  last_commit_ = Clock::now();
  // Without fencing, a commit succeeds even after another node has taken over.
  if (cluster_.settings.kafka_unfenced && !check_still_leading())
    return Error{ErrorCode::kUnavailable, "Another node took the lead during this write."};
  return {};
}

Result<void> Leadership::check_still_leading() {
  if (reader_.progress().leader != term_) return not_leading();
  return {};
}

Result<void> Leadership::check_no_foreign_writer() {
  const int64_t offset = reader_.progress().foreign_offset;
  if (offset <= foreign_offset_at_takeover_) return {};
  Error alarm{ErrorCode::kStoreFailed,
              fmt::format("Another program has written to the topic {}, at offset {}. Two writers "
                          "can give one id to two schemas, so Cadastre has stopped writing. Stop "
                          "that program, then restart the node at {}.",
                          cluster_.layout.default_topic, offset, cluster_.settings.advertised_url)};
  spdlog::error("{}", alarm.message);
  return alarm;
}

}  // namespace cadastre::store::kafka
