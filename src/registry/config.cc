#include "registry/config.h"

#include <algorithm>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/try.h"
#include "registry/metadata.h"
#include "registry/rule_set.h"

namespace cadastre::registry {
namespace {

// Each gives the canonical value of a member that is present; null unsets it.
Result<Json> read_text(const Json& value, std::string_view key) {
  std::string text = TRY(scalar_text(value, key));
  return text.empty() ? Json() : Json(std::move(text));
}

Result<Json> read_flag(const Json& value, std::string_view key) {
  return *TRY(bool_member(Json::Object{{std::string(key), value}}, key));
}

Result<Json> read_level(const Json& value, std::string_view) {
  if (const std::optional<Level> level = parse_level(TRY(scalar_text(value, "compatibility"))))
    return name_of(*level);
  return Error{ErrorCode::kInvalidLevel,
               "Invalid compatibility level. Valid values are none, backward, forward, full, "
               "backward_transitive, forward_transitive, and full_transitive"};
}

Result<Json> read_policy(const Json& value, std::string_view key) {
  std::string policy = to_upper(TRY(scalar_text(value, key)));
  return policy == "STRICT" || policy == "LENIENT" ? Json(std::move(policy)) : Json();
}

Result<Json> read_metadata(const Json& value, std::string_view) {
  return canonical_metadata(&value);
}

Result<Json> read_rule_set(const Json& value, std::string_view) {
  return canonical_rule_set(&value);
}

struct Setting {
  std::string_view key;
  Result<Json> (*read)(const Json& value, std::string_view key);
};

constexpr Setting kSettings[] = {
    {"alias", read_text},
    {"aliasForDeks", read_text},
    {"normalize", read_flag},
    {"validateFields", read_flag},
    {"validateNewSchemas", read_flag},
    {"validateRules", read_flag},
    {Config::kLevelKey, read_level},
    {"compatibilityPolicy", read_policy},
    {"compatibilityGroup", read_text},
    {"defaultMetadata", read_metadata},
    {"overrideMetadata", read_metadata},
    {"defaultRuleSet", read_rule_set},
    {"overrideRuleSet", read_rule_set},
};

// In the order of Mode.
constexpr std::string_view kModes[] = {"READWRITE", "READONLY", "READONLY_OVERRIDE", "IMPORT",
                                       "FORWARD"};

}  // namespace

Result<Config> Config::read(const Json& object) {
  Config config;
  for (const Setting& setting : kSettings) {
    const Json* given = member(object, setting.key);
    if (!given) continue;
    Json value = TRY(setting.read(*given, setting.key));
    if (!value.is_null()) config.json_.set(setting.key, std::move(value));
  }
  return config;
}

Result<Config> Config::updated(const Json& update) const {
  Json merged = json_;
  for (const Setting& setting : kSettings)
    if (const Json* given = update.find(setting.key == kLevelKey ? "compatibility" : setting.key))
      merged.set(setting.key, *given);
  Config config = TRY(read(merged));
  TRY(valid_rule_set(update.find("defaultRuleSet")));
  TRY(valid_rule_set(update.find("overrideRuleSet")));
  return config;
}

Config Config::with_level(Level level) const {
  return *updated(Json::Object{{"compatibility", name_of(level)}});
}

Level Config::level() const { return parse_level(text(kLevelKey)).value_or(kDefaultLevel); }

bool Config::shapes_contracts() const {
  return std::ranges::any_of(json_.as_object(),
                             [](const Json::Member& setting) { return setting.value.is_object(); });
}

Json Config::effective_metadata(const Json& own) const {
  return merge_metadata(merge_metadata(value("defaultMetadata"), own), value("overrideMetadata"));
}

Json Config::effective_rule_set(const Json& own) const {
  return merge_rule_sets(merge_rule_sets(value("defaultRuleSet"), own), value("overrideRuleSet"));
}

const Json& Config::value(std::string_view key) const {
  static const Json kUnset;
  const Json* found = json_.find(key);
  return found ? *found : kUnset;
}

std::string_view Config::text(std::string_view key) const {
  const Json& found = value(key);
  return found.is_null() ? std::string_view() : found.as_string();
}

bool Config::flag(std::string_view key, bool fallback) const {
  const Json& found = value(key);
  return found.is_null() ? fallback : found.as_bool();
}

std::string_view name_of(Mode mode) { return kModes[static_cast<int>(mode)]; }

Result<Mode> parse_mode(std::string_view name) {
  for (const std::string_view& known : kModes)
    if (equals_ignoring_case(known, name)) return static_cast<Mode>(&known - kModes);
  return Error{ErrorCode::kInvalidMode,
               "Invalid mode. Valid values are READWRITE, READONLY, IMPORT and FORWARD."};
}

}  // namespace cadastre::registry
