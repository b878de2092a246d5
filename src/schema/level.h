#pragma once

#include <optional>
#include <string_view>

#include "schema/schema.h"

namespace cadastre {

enum class Level {
  kNone,
  kBackward,
  kBackwardTransitive,
  kForward,
  kForwardTransitive,
  kFull,
  kFullTransitive,
};

std::string_view name_of(Level level);
// Takes any letter case.
std::optional<Level> parse_level(std::string_view name);

// Whether a new schema is checked against every earlier one, from the newest down to the first
// that fails, and not against the newest alone.
bool is_transitive(Level level);

inline constexpr std::string_view kSchemaTypeChanged = "SCHEMA_TYPE_CHANGED";

// Compares in the directions that `level` asks for, forward first. `options.direction` is ignored.
Result<Findings> compare_at_level(const Schema& candidate, const Schema& earlier, Level level,
                                  CompareOptions options);

}  // namespace cadastre
