#include "registry/deletion.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "registry/errors.h"
#include "registry/names.h"

namespace cadastre::registry {
namespace {

bool has_association(const Catalog& catalog, std::string_view subject) {
  return !catalog.associations(Catalog::AssociationIndex::kSubject, subject).empty();
}

// A soft delete is stopped by live referrers, a permanent one by any.
Result<void> check_deletable(const Catalog& catalog, const Version& version, bool permanent,
                             bool whole_subject) {
  const auto blocks = [&](const VersionPtr& referrer) {
    return (permanent || !referrer->deleted) &&
           !(whole_subject && referrer->subject == version.subject);
  };
  if (std::ranges::any_of(catalog.referrers(version), blocks)) return still_referenced(version);
  if (!permanent || version.deleted) return {};
  return whole_subject ? subject_not_soft_deleted(version.subject)
                       : version_not_soft_deleted(version);
}

void erase_settings(Draft& draft, const Catalog& catalog, const std::string& subject) {
  // A subject without a name shares its scope with the context.
  if (split_subject(subject).name.empty()) return;
  if (catalog.modes().find(subject)) draft.add(ModeChange{subject, std::nullopt});
  if (catalog.configs().find(subject)) draft.add(ConfigChange{subject, nullptr});
}

}  // namespace

Result<int> decide_version_deletion(Draft& draft, const std::string& name, int number,
                                    bool permanent) {
  const Catalog& catalog = draft.catalog();
  const Subject* subject = catalog.subjects().find(name);
  if (!subject) return subject_not_found(name);
  const VersionPtr version = subject->find(number, true);
  if (!version) return version_not_found(number);
  if (version->deleted && !permanent) return version_soft_deleted(*version);
  if (is_read_only(catalog.effective_mode(name))) return read_only(name);
  if ((permanent || subject->live_count == 1) && has_association(catalog, name))
    return subject_has_association(name);
  TRY(check_deletable(catalog, *version, permanent, false));

  draft.add(permanent ? erase_version(*version) : soft_delete(*version, draft.now_ms()));
  if (permanent && subject->versions.size() == 1) erase_settings(draft, catalog, name);
  return version->number;
}

Result<std::vector<int>> decide_subject_deletion(Draft& draft, const std::string& name,
                                                 bool permanent) {
  const Catalog& catalog = draft.catalog();
  const Subject* subject = catalog.subjects().find(name);
  if (!subject) return subject_not_found(name);
  if (!subject->latest && !permanent) return subject_soft_deleted(name);
  if (is_read_only(catalog.effective_mode(name))) return read_only(name);
  if (has_association(catalog, name)) return subject_has_association(name);

  std::vector<int> numbers;
  for (const auto& [number, version] : subject->versions) {
    if (version->deleted && !permanent) continue;
    TRY(check_deletable(catalog, *version, permanent, true));
    draft.add(permanent ? erase_version(*version) : soft_delete(*version, draft.now_ms()));
    numbers.push_back(number);
  }
  if (permanent) erase_settings(draft, catalog, name);
  return numbers;
}

Result<void> decide_context_deletion(Draft& draft, const std::string& name) {
  const Context* context = draft.catalog().contexts().find(name);
  if (context && !context->holders.empty())
    return Error{ErrorCode::kContextNotEmpty,
                 fmt::format("The specified context ':{}:' is not empty.", name)};
  if (context && context->has_record) draft.add(ContextChange{name, false});
  return {};
}

}  // namespace cadastre::registry
