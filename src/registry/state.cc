#include "registry/state.h"

#include <spdlog/spdlog.h>

#include <atomic>

#include "base/json_fields.h"
#include "base/try.h"
#include "registry/errors.h"
#include "registry/metadata.h"
#include "registry/names.h"
#include "registry/records.h"
#include "registry/rule_set.h"

namespace cadastre::registry {
namespace {

// Messages may carry the id of a schema that we cannot load, so it stays taken.
void reserve_id(Catalog& catalog, const Json& key, const Json& value) {
  const Result<std::optional<int>> id = int_member(value, "id");
  const Result<std::optional<std::string>> subject = string_member(key, "subject");
  if (id && *id && subject && *subject)
    catalog.reserve_id(std::string(context_of(**subject)), **id);
}

}  // namespace

State::State() { (void)registries_[std::string(kDefaultLog)].apply(RegistryChange{true}); }

Result<void> State::apply(const RecordView& record) {
  Result<void> applied = [&]() -> Result<void> {
    const Json key = TRY(parse_json(record.key));
    const Json* type = key.find("keytype");
    if (type && *type == "NOOP") return {};
    if (!record.value || record.value->empty()) return apply_parsed(record, key, nullptr);
    const Json value = TRY(parse_json(*record.value));
    return apply_parsed(record, key, &value);
  }();
  if (!applied) ++skipped_records_;
  return applied;
}

Result<void> State::apply_parsed(const RecordView& record, const Json& key, const Json* value) {
  if (record.log == kSystemLog) return apply_system(record, key, value);
  const std::string log(record.log);
  Catalog& catalog = registries_[log];
  const Result<Change> change = decode_change(key, value, record.timestamp_ms);
  if (!change) {
    if (value) reserve_id(catalog, key, *value);
    return change.error();
  }
  if (std::string ours = key_of(*change, log); !ours.empty() && ours != record.key) {
    const std::tuple spelling(log, std::move(ours), std::string(record.key));
    value ? void(spellings_[spelling] = true) : spellings_.erase(spelling);
  }
  const auto* put = std::get_if<VersionChange>(&*change);
  if (put && put->version && metadata_property(put->version->content->metadata(), "__enc__"))
    ++encrypted_versions_;
  for (const std::string_view type : {"ENCRYPT", "ENCRYPT_PAYLOAD"})
    if (put && put->version && has_rule_of_type(put->version->content->rule_set(), type))
      ++encrypting_versions_;
  Result<void> applied = catalog.apply(*change);
  if (put && !applied)
    clashes_[{log, put->subject, put->number}] = {
        {log, std::string(record.key), std::string(*record.value), record.timestamp_ms},
        put->version};
  else if (put && !clashes_.empty())
    clashes_.erase(std::tuple(log, put->subject, put->number));
  return applied;
}

void State::settle() {
  const auto clashes = clashes_;
  for (const auto& [place, clash] : clashes) {
    if (clash.settled) continue;
    if (registries_[clash.record.log].apply(put_version(clash.version))) {
      clashes_.erase(place);
      --skipped_records_;
    } else {
      clashes_[place].settled = true;
    }
  }
}

// The first holder of an id in the log wins. So when a holder is written again, a version that lost
// to it must follow it again, and when the id is erased, that version must go too.
void State::keep_clashes_behind(const std::string& registry, const VersionChange& change,
                                int64_t now_ms, std::vector<Record>& records) {
  clashes_.erase(std::tuple(registry, change.subject, change.number));
  const Catalog& catalog = *registries_.find(registry);
  const auto clashes = clashes_;
  for (const auto& [place, clash] : clashes) {
    const Version& loser = *clash.version;
    const std::string_view context = context_of(loser.subject);
    if (clash.record.log != registry || context != context_of(change.subject)) continue;
    if (change.version && change.version->id == loser.id) records.push_back(clash.record);
    if (catalog.contexts().find(context)->holder(loser.id)) continue;
    clashes_.erase(place);
    const VersionChange in_force{loser.subject, loser.number,
                                 catalog.version(loser.subject, loser.number, true)};
    append_record(encode_change(in_force, registry, now_ms), records);
  }
}

Result<void> State::apply_system(const RecordView& record, const Json& key, const Json* value) {
  if (const std::optional<SystemChange> system = TRY(decode_system_change(key, value)))
    return registries_[system->registry].apply(system->change);
  static std::atomic<uint64_t> revisions = 0;
  system_revision_ = ++revisions;
  if (value)
    system_records_[std::string(record.key)] = *record.value;
  else
    system_records_.erase(record.key);
  return {};
}

Result<void> State::stage(const std::string& registry, const Change& change, int64_t now_ms,
                          std::vector<Record>& records) {
  TRY(registries_[registry].apply(change));
  Record record = encode_change(change, registry, now_ms);
  if (std::holds_alternative<SystemRecordChange>(change))
    TRY(apply({record.log, record.key, record.value, now_ms}));
  append_record(std::move(record), records);
  if (const auto* version = std::get_if<VersionChange>(&change); version && !clashes_.empty())
    keep_clashes_behind(registry, *version, now_ms, records);
  return {};
}

void State::append_record(Record record, std::vector<Record>& records) {
  const auto spellings = spellings_;
  for (const auto& [spelling, unused] :
       spellings.from(std::tuple(record.log, record.key, std::string()))) {
    const auto& [log, ours, theirs] = spelling;
    if (log != record.log || ours != record.key) break;
    records.push_back({log, theirs, std::nullopt, record.timestamp_ms});
    spellings_.erase(spelling);
  }
  records.push_back(std::move(record));
}

Result<const Catalog*> State::registry(std::string_view name) const {
  const Catalog* catalog = registries_.find(name);
  if (!catalog || !catalog->exists()) return registry_not_found(name);
  return catalog;
}

LiveState::LiveState() : published_(std::make_shared<State>(building_)) {}

StatePtr LiveState::snapshot() const {
  const std::lock_guard lock(mutex_);
  return published_;
}

void LiveState::apply(const RecordView& record, int64_t offset) {
  if (const Result<void> applied = building_.apply(record); !applied)
    spdlog::warn("Skipped the record at offset {} of the log {}: {}", offset, quote(record.log),
                 applied.error().message);
}

void LiveState::publish() {
  building_.settle();
  StatePtr next = std::make_shared<State>(building_);
  const std::lock_guard lock(mutex_);
  published_.swap(next);
}

void LiveState::reset() { building_ = State(); }

}  // namespace cadastre::registry
