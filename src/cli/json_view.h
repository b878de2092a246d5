#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace cadastre::cli {

// Forgiving readers for answers from registries of any make: what is absent, or of another kind,
// reads as null, empty or 0.
const Json& value_at(const Json& object, std::string_view key);
const Json::Array& elements(const Json& array);
std::string text_at(const Json& object, std::string_view key);
int64_t integer_at(const Json& object, std::string_view key);

// A string as it is, null as nothing, and anything else as compact JSON.
std::string plain_text(const Json& value);
// One member or element a line.
std::string indented(const Json& value);

}  // namespace cadastre::cli
