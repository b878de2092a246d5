#include "base/json_fields.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/try.h"

namespace cadastre {

Error wrong_kind(std::string_view name, std::string_view expected, const Json& found) {
  return {ErrorCode::kBadInput,
          fmt::format("{} must be {}, but is {}.", quote(name), expected, found.kind_name())};
}

const Json* member(const Json& object, std::string_view key) {
  const Json* value = object.find(key);
  return value && !value->is_null() ? value : nullptr;
}

Result<std::string> scalar_text(const Json& value, std::string_view name) {
  if (value.is_string()) return value.as_string();
  if (value.is_number() || value.is_bool()) return value.dump();
  return wrong_kind(name, "a string", value);
}

Result<std::optional<std::string>> string_member(const Json& object, std::string_view key) {
  const Json* value = member(object, key);
  if (!value) return std::nullopt;
  return TRY(scalar_text(*value, key));
}

std::string string_or_empty(const Json& object, std::string_view key) {
  const Json* value = object.find(key);
  return value && value->is_string() ? value->as_string() : "";
}

Result<std::optional<int>> int_member(const Json& object, std::string_view key) {
  const Json* value = member(object, key);
  if (!value) return std::nullopt;
  if (const Result<std::string> text = scalar_text(*value, key))
    if (const std::optional<int> number = parse_number<int>(*text)) return number;
  return wrong_kind(key, "a whole number that fits in 32 bits", *value);
}

Result<std::optional<bool>> bool_member(const Json& object, std::string_view key) {
  const Json* value = member(object, key);
  if (!value) return std::nullopt;
  if (const Result<std::string> text = scalar_text(*value, key)) {
    if (equals_ignoring_case(*text, "true")) return true;
    if (equals_ignoring_case(*text, "false")) return false;
  }
  return wrong_kind(key, "true or false", *value);
}

Result<std::span<const Json>> array_member(const Json& object, std::string_view key) {
  const Json* value = member(object, key);
  if (!value) return std::span<const Json>();
  if (!value->is_array()) return wrong_kind(key, "an array", *value);
  return value->as_array();
}

Result<std::span<const Json::Member>> object_member(const Json& object, std::string_view key) {
  const Json* value = member(object, key);
  if (!value) return std::span<const Json::Member>();
  if (!value->is_object()) return wrong_kind(key, "an object", *value);
  return value->as_object();
}

Result<std::vector<std::string>> strings_member(const Json& object, std::string_view key) {
  std::vector<std::string> strings;
  for (const Json& item : TRY(array_member(object, key)))
    strings.push_back(TRY(scalar_text(item, key)));
  return strings;
}

}  // namespace cadastre
