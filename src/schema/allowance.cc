#include "schema/allowance.h"

#include <fmt/core.h>

namespace cadastre {

std::string Allowance::complaint() const {
  if (parts_ > kMostParts)
    return fmt::format(
        "the schema has more types, fields and other parts than the limit of {}; split it into "
        "schemas that refer to each other",
        kMostParts);
  return fmt::format(
      "with its names written in full and its patterns compiled, the schema is larger than the "
      "limit of {} MiB; shorten them, or split it into schemas that refer to each other",
      kMostBytes >> 20);
}

size_t Allowance::footprint() const {
  constexpr size_t kBytesPerPart = 320;
  return parts_ * kBytesPerPart + bytes_;
}

}  // namespace cadastre
