#include "store/kafka/assembler.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "store/engines.h"

namespace cadastre::store::kafka {
namespace {

// Redpanda puts the offset that it expects in the key. A value that lands elsewhere lost a race.
bool lost_redpandas_race(const Entry& entry) {
  if (!entry.record.value || entry.record.key.find("\"seq\"") == std::string_view::npos)
    return false;
  const Result<Json> key = parse_json(entry.record.key);
  const Json* seq = key ? key->find("seq") : nullptr;
  return seq && seq->is_number() && seq->to_integer() != entry.offset;
}

}  // namespace

Assembler::Log& Assembler::log_named(std::string_view name) {
  const auto found = logs_.find(name);
  return found != logs_.end() ? found->second : logs_[std::string(name)];
}

void Assembler::add(const Entry& entry) {
  const RecordView& record = entry.record;
  Log& log = log_named(record.log);
  log.position = entry.offset + 1;
  if (entry.writer == Writer::kFenced) log.past_marker = entry.offset + 2;

  const bool foreign = entry.writer == Writer::kForeign;
  const bool system = record.log == kSystemLog;
  if (!system && log.held.empty() && (foreign || entry.offset < log.released)) return apply(entry);
  log.held.push_back({copy_of(record), entry.offset, entry.writer});
  if (system && (foreign || record.key == kWriteKey)) whole_in_system_ = log.held.size();
}

void Assembler::reach(std::string_view log, int64_t offset) {
  int64_t& position = log_named(log).position;
  position = std::max(position, offset);
}

Offsets Assembler::recorded_ends() {
  take_up_writes();
  Offsets ends;
  for (const auto& [name, log] : logs_)
    if (log.released) ends[name] = *log.released;
  return ends;
}

void Assembler::begin_publishing(const Offsets& ends) {
  for (const auto& [name, end] : ends) {
    Log& log = log_named(name);
    // Without a recorded end, the topic is older than the system topic, and all of it counts.
    if (!log.released) release(name, end);
    log.awaited = std::max(log.awaited, end);
    awaited_.insert(name);
  }
  publishing_ = true;
}

void Assembler::settle() {
  while (publishing_) {
    std::erase_if(awaited_, [&](const std::string& name) {
      const Log& log = log_named(name);
      return log.position >= log.awaited;
    });
    if (!awaited_.empty()) return;
    if (std::exchange(unpublished_, false)) replica_.publish();
    applied_.default_offset = applied_offset(kDefaultLog);
    applied_.system_offset = applied_offset(kSystemLog);
    applied_.default_write_end = log_named(kDefaultLog).released.value_or(0);
    published_ = applied_;
    if (whole_in_system_ == 0) return;
    take_up_writes();
  }
}

int64_t Assembler::applied_offset(std::string_view name) {
  const Log& log = log_named(name);
  return log.held.empty() ? std::max(log.position, log.past_marker) : log.held.front().offset;
}

void Assembler::take_up_writes() {
  std::deque<Held>& held = log_named(kSystemLog).held;
  for (; whole_in_system_ > 0; --whole_in_system_, held.pop_front()) {
    const Entry entry{view_of(held.front().record), held.front().offset, held.front().writer};
    entry.record.key.starts_with(kOwnKeyPrefix) ? apply_own(entry.record) : apply(entry);
  }
}

void Assembler::apply_own(const RecordView& record) {
  const std::string_view value = record.value.value_or("");
  if (record.key == kLeaderKey) applied_.leader = value;
  if (record.key == kWriteKey) published_.format_version = applied_.format_version = value;
  if (!record.key.starts_with(kEndKeyPrefix)) return;
  const std::string name(record.key.substr(kEndKeyPrefix.size()));
  if (const std::optional<int64_t> end = parse_number<int64_t>(value)) return release(name, *end);
  // An operator has erased the end, to accept the topic as it is at the next start.
  if (publishing_ || name == kSystemLog) return;
  logs_.erase(name);
  awaited_.erase(name);
}

void Assembler::release(const std::string& name, int64_t end) {
  Log& log = log_named(name);
  log.released = std::max(log.released.value_or(0), end);
  log.awaited = std::max(log.awaited, end);
  awaited_.insert(name);
  for (; !log.held.empty(); log.held.pop_front()) {
    const Held& next = log.held.front();
    if (next.writer != Writer::kForeign && next.offset >= end) break;
    apply({view_of(next.record), next.offset, next.writer});
  }
}

void Assembler::apply(const Entry& entry) {
  const bool foreign = entry.writer == Writer::kForeign;
  if (entry.record.key == kNoopKey) return;
  if (foreign && entry.record.log == kDefaultLog) applied_.foreign_offset = entry.offset;
  if (foreign && !ignore_seq_ && lost_redpandas_race(entry)) {
    spdlog::warn(
        "Skipped the record at offset {}, whose key has another \"seq\". If this topic is a copy "
        "of Redpanda's, start with --kafka-ignore-seq.",
        entry.offset);
    return;
  }
  replica_.apply(entry.record, entry.offset);
  unpublished_ = true;
}

}  // namespace cadastre::store::kafka
