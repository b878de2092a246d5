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

}  // namespace cadastre
