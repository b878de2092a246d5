#include "schema/avro/numbers.h"

#include <charconv>
#include <cmath>
#include <cstdlib>

#include "schema/change_numbers.h"

namespace cadastre::avro {

Json java_double(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  const bool plain = value == 0 || (std::abs(value) >= 1e-3 && std::abs(value) < 1e7);
  char buffer[40] = {};
  std::to_chars(buffer, buffer + sizeof buffer - 1, value,
                plain ? std::chars_format::fixed : std::chars_format::scientific);
  const std::string_view printed = buffer;
  std::string digits(printed.substr(0, printed.find('e')));
  const char* exponent = buffer + digits.size() + 1;
  if (digits.find('.') == std::string::npos) digits += ".0";
  if (!plain) digits += "E" + std::to_string(std::atoi(exponent));
  return Json::Number{std::move(digits)};
}

void respell_numbers(Json& value) {
  change_numbers(value, [](Json& number) {
    if (number.as_digits() == "-0")
      number = 0;
    else if (number.as_digits().find_first_of(".eE") != std::string::npos)
      number = java_double(number.as_double());
  });
}

std::optional<double> real_of(const Json& value) {
  if (value.is_number()) return value.as_double();
  if (!value.is_string()) return std::nullopt;
  if (value.as_string() == "NaN") return NAN;
  if (value.as_string() == "Infinity") return INFINITY;
  if (value.as_string() == "-Infinity") return -INFINITY;
  return std::nullopt;
}

}  // namespace cadastre::avro
