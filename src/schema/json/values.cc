#include "schema/json/values.h"

#include <algorithm>

#include "base/text.h"
#include "schema/change_numbers.h"

namespace cadastre::json_schema {
namespace {

// A number as written: digits * 10^exponent, with no leading zeros.
struct Written {
  bool negative = false;
  std::string digits;
  int64_t exponent = 0;
};

Written read_number(std::string_view text) {
  constexpr int64_t kHugeExponent = int64_t{1} << 60;
  Written number;
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::string_view power = text.substr(mark + (text[mark + 1] == '+' ? 2 : 1));
    number.exponent = std::clamp(
        parse_number<int64_t>(power).value_or(power[0] == '-' ? -kHugeExponent : kHugeExponent),
        -kHugeExponent, kHugeExponent);
    text = text.substr(0, mark);
  }
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '.')
      number.exponent -= static_cast<int64_t>(text.size() - i - 1);
    else if (text[i] != '-' && (text[i] != '0' || !number.digits.empty()))
      number.digits += text[i];
  }
  number.negative = text[0] == '-' && !number.digits.empty();
  return number;
}

std::string big_decimal_text(Written number) {
  std::string& text = number.digits;
  if (text.empty()) text = "0";
  const int64_t point = std::ssize(text) + number.exponent;
  if (number.exponent > 0 || point < -5) {
    if (text.size() > 1) text.insert(1, ".");
    text += (point > 0 ? "E+" : "E") + std::to_string(point - 1);
  } else if (point <= 0) {
    text.insert(0, "0." + std::string(-point, '0'));
  } else if (number.exponent < 0) {
    text.insert(point, ".");
  }
  return number.negative ? "-" + text : text;
}

}  // namespace

Decimal::Decimal(std::string_view text) {
  Written number = read_number(text);
  if (number.digits.empty()) return;
  negative_ = number.negative;
  digits_ = std::move(number.digits);
  for (exponent_ = number.exponent; digits_.back() == '0'; ++exponent_) digits_.pop_back();
}

bool Decimal::is_multiple_of(const Decimal& divisor) const {
  if (is_zero()) return true;
  if (exponent_ < divisor.exponent_) return false;
  __extension__ using Wide = unsigned __int128;
  Wide modulus = 0;
  for (const char digit : divisor.digits_) modulus = modulus * 10 + (digit - '0');
  Wide rest = 0;
  for (const char digit : digits_) rest = (rest * 10 + (digit - '0')) % modulus;
  // The modulus has fewer than 128 factors of 2 or 5, so further zeros change nothing.
  for (int64_t zeros = std::min<int64_t>(exponent_ - divisor.exponent_, 128); zeros > 0; --zeros)
    rest = rest * 10 % modulus;
  return rest == 0;
}

std::string Decimal::text() const {
  if (exponent_ > 0 && exponent_ <= 20)
    return big_decimal_text({negative_, digits_ + std::string(exponent_, '0'), 0});
  return big_decimal_text({negative_, digits_, exponent_});
}

long double Decimal::approximate() const { return parse_number<long double>(text()).value_or(0); }

std::strong_ordering operator<=>(const Decimal& a, const Decimal& b) {
  const auto sign = [](const Decimal& d) { return d.negative_ ? -1 : d.is_zero() ? 0 : 1; };
  if (sign(a) != sign(b)) return sign(a) <=> sign(b);
  const auto size = [](const Decimal& d) {
    return std::pair(std::ssize(d.digits_) + d.exponent_, std::string_view(d.digits_));
  };
  return a.negative_ ? size(b) <=> size(a) : size(a) <=> size(b);
}

void respell_numbers(Json& value) {
  change_numbers(value, [](Json& number) {
    number = Json::Number{big_decimal_text(read_number(number.as_digits()))};
  });
}

Types type_of(const Json& value) {
  constexpr Types kByKind[] = {kNull, kBoolean, kInteger, kString, kArray, kObject};
  if (value.is_number() && value.as_digits().find_first_of(".eE") != std::string::npos &&
      !Decimal(value.as_digits()).is_whole())
    return kFraction;
  return kByKind[static_cast<int>(value.kind())];
}

std::string canonical_text(const Json& value) {
  if (value.is_string()) return value.dump();
  Json copy = value;
  copy.sort_keys();
  change_numbers(copy,
                 [](Json& number) { number = Json::Number{Decimal(number.as_digits()).text()}; });
  return copy.dump();
}

void ValueSet::assign(const Json* first, size_t count) {
  for (const Json* value = first; value != first + count; ++value) {
    values_.push_back(value);
    sorted_texts_.push_back(canonical_text(*value));
  }
  std::sort(sorted_texts_.begin(), sorted_texts_.end());
  sorted_texts_.erase(std::unique(sorted_texts_.begin(), sorted_texts_.end()), sorted_texts_.end());
}

bool ValueSet::contains(const Json& value) const {
  return std::binary_search(sorted_texts_.begin(), sorted_texts_.end(), canonical_text(value));
}

bool ValueSet::includes(const ValueSet& other) const {
  return std::ranges::all_of(other.sorted_texts_, [&](const std::string& text) {
    return std::binary_search(sorted_texts_.begin(), sorted_texts_.end(), text);
  });
}

}  // namespace cadastre::json_schema
