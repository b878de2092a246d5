#pragma once

#include <string>
#include <string_view>

namespace cadastre::json_schema {

// The address of a schema that states none.
inline constexpr std::string_view kDefaultBase = "mem://input/";

struct Reference {
  explicit Reference(std::string_view text);
  std::string_view address;   // Before the '#'.
  std::string_view fragment;  // After it.
};

// `address` made absolute against `base`; unchanged if it is no URI.
std::string resolve_uri(std::string_view base, std::string_view address);

// Unchanged if its escapes are not well formed.
std::string percent_decoded(std::string_view text);

}  // namespace cadastre::json_schema
