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

  explicit DefaultChecker(Fit fit) : exact_(fit == Fit::kExact) {}

  bool fits(const Type& type, const Json& value);
  // The first branch that the value fits, or -1.
  int branch_for(const Type& union_type, const Json& value);

 private:
  bool members_fit(const Type& type, const Json& value);
  bool record_fits(const Type& record, const Json& value);

  const bool exact_;
  int depth_ = 0;
  std::unordered_map<std::pair<const Type*, const Json*>, bool, PairHash> known_;
};

// The bytes that a JSON string stands for, one a character. Empty if a character is above U+00FF.
std::optional<std::string> bytes_of(std::string_view text);
std::string text_of_bytes(std::string_view bytes);

}  // namespace cadastre::avro
