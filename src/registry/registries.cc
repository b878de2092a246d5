#include "registry/registries.h"

#include <fmt/core.h>

#include "base/try.h"
#include "registry/names.h"

namespace cadastre::registry {
namespace {

Change tombstone_of(Change change) {
  if (auto* c = std::get_if<VersionChange>(&change)) c->version = nullptr;
  if (auto* c = std::get_if<ConfigChange>(&change)) c->config = nullptr;
  if (auto* c = std::get_if<ModeChange>(&change)) c->mode.reset();
  if (auto* c = std::get_if<ContextChange>(&change)) c->exists = false;
  if (auto* c = std::get_if<AssociationChange>(&change)) c->exists = false;
  return change;
}

}  // namespace

void for_each_entry(const Catalog& catalog, const std::function<void(Change)>& visit) {
  for (const auto& [name, context] : catalog.contexts())
    if (context.has_record) visit(ContextChange{name});
  for (const auto& [name, subject] : catalog.subjects())
    for (const auto& [number, version] : subject.versions) visit(put_version(version));
  for (const AssociationPtr& association : catalog.all_associations())
    visit(AssociationChange{association});
  for (const auto& [scope, config] : catalog.configs()) visit(ConfigChange{scope, config});
  for (const auto& [scope, mode] : catalog.modes()) visit(ModeChange{scope, mode});
}

Result<void> decide_registry_creation(Draft& draft, std::string_view name) {
  TRY(validate_registry_name(name));
  if (draft.catalog().exists())
    return Error{ErrorCode::kRegistryExists, fmt::format("Registry '{}' already exists.", name)};
  draft.add(RegistryChange{true});
  return {};
}

Result<void> decide_registry_deletion(Draft& draft, std::string_view name, bool force) {
  if (name == kDefaultLog)
    return Error{ErrorCode::kNotPermitted, "The registry 'default' cannot be deleted."};
  const Catalog& catalog = draft.catalog();
  if (catalog.version_count() > 0 && !force)
    return Error{
        ErrorCode::kRegistryNotEmpty,
        fmt::format("Registry '{}' holds schemas. Set force=true to delete it and them for "
                    "good.",
                    name)};
  for_each_entry(catalog, [&](Change change) { draft.add(tombstone_of(std::move(change))); });
  draft.add(RegistryChange{false});
  return {};
}

}  // namespace cadastre::registry
