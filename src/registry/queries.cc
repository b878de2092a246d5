#include "registry/queries.h"

#include <algorithm>

#include "registry/errors.h"
#include "registry/metadata.h"
#include "registry/names.h"

namespace cadastre::registry {
namespace {

VersionPtr readable_holder(const Context& context, int id, const MayRead& may_read) {
  VersionPtr preferred = context.holder(id);
  if (!preferred || may_read(preferred->subject)) return preferred;
  for (const auto& [key, holder] : context.holders.from(std::tuple(id, std::string_view(), 0))) {
    if (holder->id != id) break;
    if (may_read(holder->subject)) return holder;
  }
  return nullptr;
}

}  // namespace

bool has_versions(const Catalog& catalog, std::string_view name, bool deleted_too) {
  const Subject* subject = catalog.subjects().find(name);
  return subject && (deleted_too || subject->latest);
}

std::vector<std::string> same_name_elsewhere(const Catalog& catalog, std::string_view subject,
                                             const MayRead& may_read) {
  std::vector<std::string> others;
  if (is_qualified(subject)) return others;
  for (const auto& [name, context] : catalog.contexts()) {
    if (name == kDefaultContext) continue;
    std::string other = qualify(name, subject);
    if (catalog.subjects().find(other) && may_read(other)) others.push_back(std::move(other));
  }
  return others;
}

std::string resolve_alias(const Catalog& catalog, std::string_view subject) {
  const ConfigPtr* config = catalog.configs().find(subject);
  if (!config || (*config)->alias().empty() || split_subject(subject).name.empty())
    return std::string(subject);
  const std::string_view target = (*config)->alias();
  return is_qualified(target) ? canonical_subject(target) : qualify(context_of(subject), target);
}

Result<VersionPtr> find_version(const Catalog& catalog, std::string_view subject, int number,
                                bool deleted_too, const MayRead& may_read) {
  if (VersionPtr version = catalog.version(subject, number, deleted_too)) return version;
  for (const std::string& other : same_name_elsewhere(catalog, subject, may_read))
    if (VersionPtr version = catalog.version(other, number, deleted_too)) return version;
  return has_versions(catalog, subject, deleted_too) ? version_not_found(number)
                                                     : subject_not_found(subject);
}

VersionPtr find_by_id(const Catalog& catalog, int id, std::string_view hint,
                      const MayRead& may_read) {
  const auto [context_name, name] = split_subject(hint);
  const Context* context = catalog.contexts().find(context_name);
  if (!name.empty()) {
    if (VersionPtr version = context && may_read(hint) ? context->holder(id, hint) : nullptr)
      return version;
    if (is_qualified(hint)) return nullptr;
    for (const std::string& other : same_name_elsewhere(catalog, hint, may_read))
      if (VersionPtr version = catalog.contexts().find(context_of(other))->holder(id, other))
        return version;
  }
  return context ? readable_holder(*context, id, may_read) : nullptr;
}

std::vector<VersionPtr> find_by_guid(const Catalog& catalog, const Md5& guid,
                                     const MayRead& may_read) {
  std::vector<VersionPtr> holders;
  for (const auto& [name, context] : catalog.contexts()) {
    for (const auto& [key, content] : context.by_guid.from(std::pair(guid, 0))) {
      if (key.first != guid) break;
      if (VersionPtr holder = readable_holder(context, key.second, may_read))
        holders.push_back(std::move(holder));
    }
  }
  return holders;
}

Result<VersionPtr> find_by_metadata(
    const Catalog& catalog, std::string_view name,
    std::span<const std::pair<std::string_view, std::string_view>> properties, bool deleted_too) {
  if (!has_versions(catalog, name, deleted_too)) return subject_not_found(name);
  const auto& versions = catalog.subjects().find(name)->versions;
  for (const auto* item = versions.last(); item; item = versions.last_before(item->first)) {
    const Json& metadata = item->second->content->metadata();
    const auto has = [&](const auto& property) {
      return metadata_property(metadata, property.first) == property.second;
    };
    if ((deleted_too || !item->second->deleted) && !metadata.is_null() &&
        std::ranges::all_of(properties, has))
      return item->second;
  }
  return schema_not_found();
}

bool has_prefix(std::string_view subject, std::string_view prefix) {
  const SubjectName split = split_subject(subject);
  if (prefix.starts_with(kEveryContext))
    return split.name.starts_with(prefix.substr(kEveryContext.size()));
  const SubjectName wanted = split_subject(prefix);
  return split.context == wanted.context && split.name.starts_with(wanted.name);
}

void for_each_subject(const Catalog& catalog, std::string_view prefix,
                      const std::function<bool(const std::string&, const Subject&)>& visit) {
  const std::string start = prefix.starts_with(kEveryContext) ? "" : canonical_subject(prefix);
  for (const auto& [name, subject] : catalog.subjects().from(start))
    if (!name.starts_with(start) || (has_prefix(name, prefix) && !visit(name, subject))) return;
}

std::vector<std::string> context_names(const Catalog& catalog) {
  std::vector<std::string> names{std::string(kDefaultContext)};
  for (const auto& [name, context] : catalog.contexts())
    if (name != kDefaultContext && context.exists()) names.push_back(name);
  return names;
}

}  // namespace cadastre::registry
