#include "registry/scopes.h"

#include <fmt/core.h>

#include "base/try.h"
#include "registry/errors.h"
#include "registry/names.h"

namespace cadastre::registry {
namespace {

// These two always have a config and a mode, if only the default.
bool is_outermost(std::string_view scope) { return scope.empty() || scope == kGlobalScope; }

Error not_configured(ErrorCode code, std::string_view scope, std::string_view what) {
  return {code, fmt::format("Subject '{}' does not have subject-level {} configured", scope, what)};
}

bool has_live_version_in(const Catalog& catalog, std::string_view scope) {
  const std::string_view prefix = is_outermost(scope) ? "" : scope;
  for (const auto& [name, subject] : catalog.subjects().from(prefix)) {
    if (!scope_covers(scope, name)) break;
    if (subject.latest) return true;
  }
  return false;
}

}  // namespace

Result<Config> config_of(const Catalog& catalog, std::string_view scope, bool inherited) {
  const ConfigPtr* own = catalog.configs().find(scope);
  if (!own && !inherited && !is_outermost(scope))
    return not_configured(ErrorCode::kConfigNotFound, scope, "compatibility");
  const Config config = own || inherited ? catalog.effective_config(scope) : Config();
  return config.with_level(config.level());
}

Result<Mode> mode_of(const Catalog& catalog, std::string_view scope, bool inherited) {
  if (inherited || catalog.modes().find(scope)) return catalog.effective_mode(scope);
  if (is_outermost(scope)) return Mode::kReadWrite;
  return not_configured(ErrorCode::kModeNotFound, scope, "mode");
}

Result<Config> decide_config_update(Draft& draft, const std::string& scope, const Json& update) {
  const Catalog& catalog = draft.catalog();
  const ConfigPtr* own = catalog.configs().find(scope);
  Config config = TRY((own ? **own : Config()).updated(update));
  TRY(validate_scope(scope, draft.analyzer().settings().max_subject_bytes));
  if (is_read_only(catalog.effective_mode(scope))) return read_only(scope);

  // A record hides those of wider scopes, so a new one carries on the level that was in force.
  const Level inherited = catalog.effective_config(scope).level();
  if (!own && !config.has_level() && inherited != Config::kDefaultLevel)
    config = config.with_level(inherited);
  if (!own || **own != config) draft.add(ConfigChange{scope, std::make_shared<Config>(config)});
  return config;
}

Result<Config> decide_config_deletion(Draft& draft, const std::string& scope) {
  const Catalog& catalog = draft.catalog();
  Result<Config> before = config_of(catalog, scope, false);
  if (!before) return subject_not_found(scope);
  if (is_read_only(catalog.effective_mode(scope))) return read_only(scope);
  if (catalog.configs().find(scope)) draft.add(ConfigChange{scope, nullptr});
  return before;
}

Result<void> decide_mode_update(Draft& draft, const std::string& scope, std::optional<Mode> mode,
                                bool force) {
  const Catalog& catalog = draft.catalog();
  TRY(validate_scope(scope, draft.analyzer().settings().max_subject_bytes));
  if (mode == Mode::kForward && scope != kGlobalScope)
    return Error{ErrorCode::kInvalidMode, "Forward mode only supported on global level"};
  if (mode == Mode::kImport && !force && catalog.effective_mode(scope) != Mode::kImport &&
      has_live_version_in(catalog, scope))
    return Error{ErrorCode::kNotPermitted, "Cannot import since found existing subjects"};
  const Mode* own = catalog.modes().find(scope);
  if (mode != (own ? std::optional(*own) : std::nullopt)) draft.add(ModeChange{scope, mode});
  return {};
}

Result<std::optional<Mode>> decide_mode_deletion(Draft& draft, const std::string& scope,
                                                 bool recursive) {
  const Catalog& catalog = draft.catalog();
  const Result<Mode> before = mode_of(catalog, scope, false);
  recursive = recursive && split_subject(scope).name.empty();
  if (!before && !recursive) return subject_not_found(scope);
  for (const auto& [other, mode] : catalog.modes().from(scope)) {
    if (recursive ? !other.starts_with(scope) : other != scope) break;
    if (context_of(other) == context_of(scope)) draft.add(ModeChange{other, std::nullopt});
  }
  return before ? std::optional(*before) : std::nullopt;
}

}  // namespace cadastre::registry
