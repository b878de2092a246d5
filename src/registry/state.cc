#include "registry/state.h"

#include <atomic>

#include "base/try.h"
#include "registry/errors.h"
#include "registry/metadata.h"
#include "registry/names.h"
#include "registry/rule_set.h"

namespace cadastre::registry {

State::State() { (void)registries_[std::string(kDefaultLog)].apply(RegistryChange{true}); }

Result<void> State::apply(const Record& record, const DecodedRecord& decoded) {
  if (!decoded.change) {
    if (const auto& claimed = decoded.claimed_id)
      registries_[decoded.registry].reserve_id(claimed->context, claimed->id);
    ++skipped_records_;
    return decoded.change.error();
  }
  if (!decoded.our_key.empty()) {
    const std::tuple spelling(record.log, decoded.our_key, record.key);
    is_tombstone(record) ? spellings_.erase(spelling) : void(spellings_[spelling] = true);
  }
  Result<void> applied = apply_change(decoded.registry, *decoded.change);
  if (!applied) ++skipped_records_;
  const auto* put = std::get_if<VersionChange>(&*decoded.change);
  if (put && !applied)
    clashes_[{record.log, put->subject, put->number}] = {record, put->version};
  else if (put && !clashes_.empty())
    clashes_.erase(std::tuple(record.log, put->subject, put->number));
  return applied;
}

Result<void> State::apply_change(const std::string& registry, const Change& change) {
  if (std::holds_alternative<NoChange>(change)) return {};
  if (const auto* system = std::get_if<SystemRecordChange>(&change)) {
    static std::atomic<uint64_t> revisions = 0;
    system_revision_ = ++revisions;
    system->value ? void(system_records_[system->key] = *system->value)
                  : system_records_.erase(system->key);
    return {};
  }
  if (const auto* put = std::get_if<VersionChange>(&change); put && put->version)
    count_encryption(*put->version->content);
  return registries_[registry].apply(change);
}

void State::count_encryption(const Content& content) {
  if (metadata_property(content.metadata(), "__enc__")) ++encrypted_versions_;
  if (has_rule_of_type(content.rule_set(), "ENCRYPT") ||
      has_rule_of_type(content.rule_set(), "ENCRYPT_PAYLOAD"))
    ++encrypting_versions_;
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

Result<void> State::stage(const std::string& registry, const Change& change, int64_t now_ms,
                          std::vector<Record>& records) {
  TRY(apply_change(registry, change));
  append_record(encode_change(change, registry, now_ms), records);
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

}  // namespace cadastre::registry
