#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "base/json.h"
#include "schema/json/keywords.h"

namespace cadastre::json_schema {

// A JSON number, exactly.
class Decimal {
 public:
  // `text` is a JSON number.
  explicit Decimal(std::string_view text);
  explicit Decimal(size_t count) : Decimal(std::to_string(count)) {}

  bool is_zero() const { return digits_.empty(); }
  bool is_negative() const { return negative_; }
  bool is_whole() const { return exponent_ >= 0; }
  // `divisor` is not zero and has at most kMaxDivisorDigits significant digits.
  bool is_multiple_of(const Decimal& divisor) const;
  static constexpr size_t kMaxDivisorDigits = 36;
  size_t significant_digits() const { return digits_.size(); }
  int64_t decimal_places() const { return exponent_ < 0 ? -exponent_ : 0; }

  // One spelling for each value: without an exponent unless that would be long.
  std::string text() const;
  // Zero when out of range.
  long double approximate() const;

  friend bool operator==(const Decimal&, const Decimal&) = default;
  friend std::strong_ordering operator<=>(const Decimal& a, const Decimal& b);

 private:
  // The value is digits_ * 10^exponent_. No zero starts or ends digits_.
  bool negative_ = false;
  std::string digits_;
  int64_t exponent_ = 0;
};

// Respells every number within as Java's BigDecimal prints it.
void respell_numbers(Json& value);

// One bit of Types.
Types type_of(const Json& value);

// Equal for values that JSON Schema calls equal.
std::string canonical_text(const Json& value);

// The values of an `enum` or a `const`.
class ValueSet {
 public:
  // The values outlive the set.
  void assign(const Json* first, size_t count);

  const std::vector<const Json*>& values() const { return values_; }
  bool contains(const Json& value) const;
  bool includes(const ValueSet& other) const;

 private:
  std::vector<const Json*> values_;
  std::vector<std::string> sorted_texts_;
};

}  // namespace cadastre::json_schema
