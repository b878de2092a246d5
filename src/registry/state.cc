#include "registry/state.h"

#include <spdlog/spdlog.h>

#include <atomic>

#include "base/json_fields.h"
#include "base/try.h"
#include "registry/errors.h"
#include "registry/metadata.h"
#include "registry/names.h"
#include "registry/records.h"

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
  const Result<void> applied = [&]() -> Result<void> {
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
  return catalog.apply(*change);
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
  const auto spellings = spellings_;
  for (const auto& [spelling, unused] :
       spellings.from(std::tuple(record.log, record.key, std::string()))) {
    const auto& [log, ours, theirs] = spelling;
    if (log != record.log || ours != record.key) break;
    records.push_back({log, theirs, std::nullopt, now_ms});
    spellings_.erase(spelling);
  }
  records.push_back(std::move(record));
  return {};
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
  StatePtr next = std::make_shared<State>(building_);
  const std::lock_guard lock(mutex_);
  published_.swap(next);
}

void LiveState::reset() { building_ = State(); }

}  // namespace cadastre::registry
