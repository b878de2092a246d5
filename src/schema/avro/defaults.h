#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "schema/avro/model.h"

namespace cadastre::avro {

// Tells whether a field's default is a value of a type. It remembers its answers by address, since
// nested unions would otherwise take exponential time: the values must outlive it.
class DefaultChecker {
 public:
  enum class Fit {
    kLoose,  // What registration asks: any string passes for an enum, a fixed or bytes.
    kExact,  // What a reader needs.
  };

  // For all the defaults of one schema: each value may be tried on each branch of a union.
  static constexpr int64_t kStepsForSchema = 10'000'000;

  explicit DefaultChecker(Fit fit, int64_t steps = INT64_MAX)
      : exact_(fit == Fit::kExact), steps_left_(steps) {}

  // The steps have run out, and since then nothing has fitted.
  bool gave_up() const { return steps_left_ < 0; }

  bool fits(const Type& type, const Json& value);
  // The first branch that the value fits, or -1.
  int branch_for(const Type& union_type, const Json& value);

 private:
  bool members_fit(const Type& type, const Json& value);
  bool record_fits(const Type& record, const Json& value);

  const bool exact_;
  int64_t steps_left_;
  int depth_ = 0;
  std::unordered_map<std::pair<const Type*, const Json*>, bool, PairHash> known_;
};

inline constexpr std::string_view kDefaultsTooCostly =
    "checking the defaults takes more than the limit of 10000000 steps; shorten the defaults, or "
    "put the branches that they fit first in their unions";

// The bytes that a JSON string stands for, one a character. Empty if a character is above U+00FF.
std::optional<std::string> bytes_of(std::string_view text);
std::string text_of_bytes(std::string_view bytes);

}  // namespace cadastre::avro
