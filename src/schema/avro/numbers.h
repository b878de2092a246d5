#pragma once

#include <optional>
#include <string_view>

#include "base/json.h"

namespace cadastre::avro {

// A double as Java writes it in JSON: 1.5, 1.0E10, or the string "NaN". Stored text depends on it.
Json java_double(double value);

// Respells every number within `value` as Java would after reading it.
void respell_numbers(Json& value);

// A number, or the strings "NaN", "Infinity" and "-Infinity".
std::optional<double> real_of(const Json& value);

}  // namespace cadastre::avro
