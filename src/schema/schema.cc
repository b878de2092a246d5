#include "schema/schema.h"

#include <fmt/core.h>

namespace cadastre {

Error comparison_timed_out() {
  return {ErrorCode::kComparisonTimedOut,
          "Comparing the schemas took longer than the limit (--max-comparison-seconds). "
          "Simplify the schema, or raise the limit."};
}

Error comparison_too_large() {
  return {ErrorCode::kComparisonTimedOut,
          fmt::format("Comparing the schemas needs more than the limit of {} MiB, or too many "
                      "steps for their defaults. Simplify their unions and cycles.",
                      kMostComparisonBytes >> 20)};
}

std::vector<TaggedEntity> Schema::tags() const {
  std::vector<TaggedEntity> tagged;
  for (OutlineEntry& entry : outline()) {
    if (entry.tags.empty() || entry.kind == OutlineEntry::Kind::kEnum) continue;
    const bool is_field = entry.kind == OutlineEntry::Kind::kField;
    tagged.push_back({is_field ? TaggedEntity::Kind::kField : TaggedEntity::Kind::kRecord,
                      std::move(entry.path), std::move(entry.tags)});
  }
  return tagged;
}

}  // namespace cadastre
