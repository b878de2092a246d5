#pragma once

#include <optional>
#include <string_view>

#include "base/json.h"
#include "cadastre/result.h"
#include "schema/level.h"

namespace cadastre::registry {

// The settings of one scope. What is not set has the server's default, not the parent scope's.
class Config {
 public:
  static constexpr Level kDefaultLevel = Level::kBackward;
  static constexpr std::string_view kLevelKey = "compatibilityLevel";

  // Reads a stored record; unknown members are dropped.
  static Result<Config> read(const Json& object);
  // Applies the body of a PUT, where the level is called `compatibility` and null clears a member.
  Result<Config> updated(const Json& update) const;
  Config with_level(Level level) const;

  const Json& json() const { return json_; }
  bool operator==(const Config&) const = default;

  bool has_level() const { return json_.find(kLevelKey) != nullptr; }
  Level level() const;
  bool lenient() const { return text("compatibilityPolicy") == "LENIENT"; }
  // The metadata property that divides a subject's versions into groups; empty if there is none.
  std::string_view group() const { return text("compatibilityGroup"); }
  std::string_view alias() const { return text("alias"); }
  bool normalize() const { return flag("normalize", false); }
  bool validate_fields() const { return flag("validateFields", false); }
  bool validate_new_schemas() const { return flag("validateNewSchemas", true); }

  // Whether any default or override is set; and a schema's own value between those two.
  bool shapes_contracts() const;
  Json effective_metadata(const Json& own) const;
  Json effective_rule_set(const Json& own) const;

 private:
  std::string_view text(std::string_view key) const;
  bool flag(std::string_view key, bool fallback) const;
  const Json& value(std::string_view key) const;

  Json json_ = Json::Object();
};

enum class Mode { kReadWrite, kReadOnly, kReadOnlyOverride, kImport, kForward };

std::string_view name_of(Mode mode);
// Takes any letter case.
Result<Mode> parse_mode(std::string_view name);

inline bool is_read_only(Mode mode) {
  return mode == Mode::kReadOnly || mode == Mode::kReadOnlyOverride;
}
// Whether schemas come with their ids and are taken as they are.
inline bool is_importing(Mode mode) { return mode == Mode::kImport || mode == Mode::kForward; }

}  // namespace cadastre::registry
