#include "cli/json_view.h"

namespace cadastre::cli {
namespace {

void append_indented(std::string& out, const Json& value, const std::string& line_start) {
  const std::string inner = line_start + "  ";
  if (value.is_array() && !value.as_array().empty()) {
    char before = '[';
    for (const Json& element : value.as_array()) {
      out += before + inner;
      append_indented(out, element, inner);
      before = ',';
    }
    out += line_start + ']';
  } else if (value.is_object() && !value.as_object().empty()) {
    char before = '{';
    for (const auto& [key, element] : value.as_object()) {
      out += before + inner + quote(key) + ": ";
      append_indented(out, element, inner);
      before = ',';
    }
    out += line_start + '}';
  } else {
    value.dump_to(out);
  }
}

}  // namespace

const Json& value_at(const Json& object, std::string_view key) {
  static const Json absent;
  const Json* found = object.find(key);
  return found ? *found : absent;
}

const Json::Array& elements(const Json& array) {
  static const Json::Array none;
  return array.is_array() ? array.as_array() : none;
}

std::string text_at(const Json& object, std::string_view key) {
  return plain_text(value_at(object, key));
}

int64_t integer_at(const Json& object, std::string_view key) {
  return value_at(object, key).to_integer().value_or(0);
}

std::string plain_text(const Json& value) {
  if (value.is_null()) return {};
  return value.is_string() ? value.as_string() : value.dump();
}

std::string indented(const Json& value) {
  std::string out;
  append_indented(out, value, "\n");
  return out;
}

}  // namespace cadastre::cli
