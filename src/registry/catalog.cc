#include "registry/catalog.h"

#include <fmt/core.h>

#include <atomic>
#include <climits>

#include "base/try.h"
#include "registry/names.h"
#include "registry/records.h"

namespace cadastre::registry {
namespace {

uint64_t next_revision() {
  static std::atomic<uint64_t> revisions = 0;
  return ++revisions;
}

auto holders_from(const Context& context, int id, std::string_view subject = {}) {
  return context.holders.from(std::tuple(id, subject, 0));
}

auto reference_key(const Version& referrer, const Reference& reference) {
  return std::tuple(subject_seen_from(context_of(referrer.subject), reference.subject),
                    reference.version, referrer.subject, referrer.number);
}

bool is_inlinable(const Content& content) {
  return content.type() == SchemaType::kAvro && !content.references().empty();
}

const auto* inherited(const auto& records, std::string_view scope) {
  const auto* record = records.find(scope);
  if (record || records.empty()) return record;
  record = records.find(qualify(context_of(scope), ""));
  return record ? record : records.find(kGlobalScope);
}

}  // namespace

VersionPtr Subject::find(int number, bool deleted_too) const {
  if (number == kLatest) return latest;
  const VersionPtr* found = versions.find(number);
  return found && (deleted_too || !(*found)->deleted) ? *found : nullptr;
}

VersionPtr Subject::live_below(int number) const {
  const auto* item = versions.last_before(number);
  while (item && item->second->deleted) item = versions.last_before(item->first);
  return item ? item->second : nullptr;
}

VersionPtr Context::holder(int id) const {
  constexpr int kMostTries = 8;
  const VersionPtr* first = nullptr;
  int tries = 0;
  for (const auto& [key, version] : holders_from(*this, id)) {
    if (version->id != id || ++tries > kMostTries) break;
    if (!version->deleted) return version;
    if (!first) first = &version;
  }
  return first ? *first : nullptr;
}

VersionPtr Context::holder(int id, std::string_view subject) const {
  VersionPtr best;
  for (const auto& [key, version] : holders_from(*this, id, subject)) {
    if (version->id != id || version->subject != subject) break;
    if (!best || best->deleted || !version->deleted) best = version;
  }
  return best;
}

std::vector<VersionPtr> Context::all_holders(int id) const {
  std::vector<VersionPtr> found;
  for (const auto& [key, version] : holders_from(*this, id)) {
    if (version->id != id) break;
    found.push_back(version);
  }
  return found;
}

std::vector<int> Context::ids_of(const Content& content) const {
  std::vector<int> ids;
  for (const auto& [key, candidate] : by_guid.from(std::pair(content.guid(), 0))) {
    if (key.first != content.guid()) break;
    if (*candidate == content) ids.push_back(key.second);
  }
  return ids;
}

Result<void> Catalog::apply(const Change& change) {
  if (const auto* c = std::get_if<VersionChange>(&change)) {
    if (c->version) return set_version(c->version);
    erase_version(c->subject, c->number);
  } else if (const auto* c = std::get_if<ConfigChange>(&change)) {
    c->config ? void(configs_[c->scope] = c->config) : configs_.erase(c->scope);
  } else if (const auto* c = std::get_if<ModeChange>(&change)) {
    c->mode ? void(modes_[c->scope] = *c->mode) : modes_.erase(c->scope);
  } else if (const auto* c = std::get_if<ContextChange>(&change)) {
    contexts_[c->context].has_record = c->exists;
  } else if (const auto* c = std::get_if<AssociationChange>(&change)) {
    set_association(*c);
  } else if (const auto* c = std::get_if<RegistryChange>(&change)) {
    exists_ = c->exists;
  } else if (const auto* c = std::get_if<HighestIdChange>(&change)) {
    Context& context = contexts_[c->context];
    context.highest_id = std::max(context.highest_id, c->id);
    context.highest_id_in_system_log = std::max(context.highest_id_in_system_log, c->id);
    if (const int* id = unrecorded_ids_.find(c->context); id && *id <= c->id)
      unrecorded_ids_.erase(c->context);
  } else if (const auto* c = std::get_if<SoftDeleteUpTo>(&change)) {
    const Subject* found = subjects_.find(c->subject);
    const Subject before = found ? *found : Subject();
    for (const auto& [number, version] : before.versions)
      if (number <= c->number && !version->deleted)
        TRY(apply(soft_delete(*version, version->timestamp_ms)));
  } else if (const auto* c = std::get_if<ClearSoftDeleted>(&change)) {
    clear_soft_deleted(c->scope);
  } else {
    return {};
  }
  epoch_ = next_revision();
  return {};
}

void Catalog::reserve_id(const std::string& name, int id) {
  Context& context = contexts_[name];
  if (id > context.highest_id) unrecorded_ids_[name] = context.highest_id = id;
}

Result<void> Catalog::set_version(VersionPtr version) {
  const std::string context_name(context_of(version->subject));
  const Context* known = contexts_.find(context_name);
  if (const VersionPtr holder = known ? known->holder(version->id) : nullptr) {
    if (holder->content->quoted_text() != version->content->quoted_text())
      return Error{ErrorCode::kConflict,
                   fmt::format("Id {} already stands for another schema, version {} of {}.",
                               version->id, holder->number, quote(holder->subject))};
    if (holder->content != version->content && *holder->content == *version->content) {
      auto sharing = std::make_shared<Version>(*version);
      sharing->content = holder->content;
      version = std::move(sharing);
    }
  }
  if (this->version(version->subject, version->number, true)) {
    erase_version(version->subject, version->number);
    epoch_ = next_revision();
  }
  const Content& content = *version->content;

  Subject& subject = subjects_[version->subject];
  subject.versions[version->number] = version;
  subject.by_shape[{content.shape(), version->number}] = version;
  if (is_inlinable(content)) subject.by_shape[{Subject::kInlinable, version->number}] = version;
  if (!version->deleted) {
    ++subject.live_count;
    if (!subject.latest || subject.latest->number < version->number) subject.latest = version;
  }
  subject.revision = next_revision();

  Context& context = contexts_[context_name];
  if (!context.holder(version->id)) context.by_guid[{content.guid(), version->id}] = &content;
  context.holders[{version->id, version->subject, version->number}] = version;
  context.highest_id = std::max(context.highest_id, version->id);
  if (version->id == context.highest_id) unrecorded_ids_.erase(context_name);

  for (const Reference& reference : content.references())
    referrers_[reference_key(*version, reference)] = version;
  ++version_count_;
  return {};
}

void Catalog::erase_version(const std::string& name, int number) {
  const VersionPtr version = this->version(name, number, true);
  if (!version) return;
  const Content& content = *version->content;

  Subject& subject = subjects_[name];
  subject.versions.erase(number);
  subject.by_shape.erase(std::pair(content.shape(), int64_t{number}));
  subject.by_shape.erase(std::pair(Subject::kInlinable, int64_t{number}));
  if (!version->deleted) --subject.live_count;
  if (subject.latest == version)
    subject.latest = subject.live_count > 0 ? subject.live_below(number) : nullptr;
  subject.revision = next_revision();
  if (subject.versions.empty()) subjects_.erase(name);

  const std::string context_name(context_of(name));
  Context& context = contexts_[context_name];
  context.holders.erase(std::tuple(version->id, std::string_view(name), number));
  const VersionPtr heir = context.holder(version->id);
  if (!heir || heir->content != version->content) {
    context.by_guid.erase(std::pair(content.guid(), version->id));
    if (heir) context.by_guid[{heir->content->guid(), heir->id}] = heir->content.get();
  }
  if (!heir && version->id == context.highest_id && version->id > context.highest_id_in_system_log)
    unrecorded_ids_[context_name] = version->id;

  for (const Reference& reference : content.references())
    referrers_.erase(reference_key(*version, reference));
  --version_count_;
}

void Catalog::set_association(const AssociationChange& change) {
  using enum AssociationIndex;
  const std::string key = key_of(change, {});
  const Association& given = *change.association;
  if (const auto* old = associations_.find(std::tuple(kSubject, given.subject, key)))
    associations_.erase(std::tuple(kResourceId, (*old)->resource_id, key));
  for (const auto& [index, value] :
       {std::pair(kResourceName, given.resource_name), std::pair(kResourceId, given.resource_id),
        std::pair(kSubject, given.subject)}) {
    if (change.exists)
      associations_[{index, value, key}] = change.association;
    else
      associations_.erase(std::tuple(index, value, key));
  }
}

void Catalog::clear_soft_deleted(std::string_view scope) {
  const Subjects before = subjects_;
  for (const auto& [name, subject] : before)
    if (scope_covers(scope, name))
      for (const auto& [number, version] : subject.versions)
        if (version->deleted) erase_version(name, number);
}

VersionPtr Catalog::version(std::string_view subject, int number, bool deleted_too) const {
  const Subject* found = subjects_.find(subject);
  return found ? found->find(number, deleted_too) : nullptr;
}

std::vector<VersionPtr> Catalog::referrers(const Version& target) const {
  std::vector<VersionPtr> found;
  for (const auto& [key, referrer] :
       referrers_.from(std::tuple(target.subject, target.number, std::string(), 0))) {
    if (std::get<0>(key) != target.subject || std::get<1>(key) != target.number) break;
    found.push_back(referrer);
  }
  return found;
}

std::vector<AssociationPtr> Catalog::associations(AssociationIndex index,
                                                  std::string_view value) const {
  std::vector<AssociationPtr> found;
  for (const auto& [key, association] :
       associations_.from(std::tuple(index, value, std::string_view()))) {
    if (std::get<0>(key) != index || std::get<1>(key) != value) break;
    found.push_back(association);
  }
  return found;
}

std::vector<AssociationPtr> Catalog::all_associations() const {
  std::vector<AssociationPtr> found;
  for (const auto& [key, association] : associations_)
    if (std::get<0>(key) == AssociationIndex::kSubject) found.push_back(association);
  return found;
}

const Config& Catalog::effective_config(std::string_view scope) const {
  static const Config kDefaults;
  const ConfigPtr* config = inherited(configs_, scope);
  return config ? **config : kDefaults;
}

Mode Catalog::effective_mode(std::string_view scope) const {
  const Mode* mode = inherited(modes_, scope);
  return mode ? *mode : Mode::kReadWrite;
}

std::vector<Change> Catalog::unrecorded_highest_ids() const {
  std::vector<Change> changes;
  for (const auto& [context, id] : unrecorded_ids_)
    changes.emplace_back(HighestIdChange{context, id});
  return changes;
}

bool scope_covers(std::string_view scope, std::string_view subject) {
  if (scope.empty() || scope == kGlobalScope) return true;
  return split_subject(scope).name.empty() ? subject.starts_with(scope) : subject == scope;
}

}  // namespace cadastre::registry
