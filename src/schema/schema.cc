#include "schema/schema.h"

namespace cadastre {

Error comparison_timed_out() {
  return {ErrorCode::kComparisonTimedOut,
          "Comparing the schemas took longer than the limit (--max-comparison-seconds). "
          "Simplify the schema, or raise the limit."};
}

}  // namespace cadastre
