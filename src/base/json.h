#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cadastre/result.h"

namespace cadastre {

// A JSON value that loses nothing of a schema: members keep their order and numbers their digits.
// The `as_` accessors throw std::bad_variant_access on another kind.
class Json {
 public:
  struct Number {
    std::string digits;
  };
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;
  enum class Kind { kNull, kBool, kNumber, kString, kArray, kObject };

  Json();
  Json(bool value);
  template <std::integral Integer>
  Json(Integer value) : Json(Number{std::to_string(value)}) {}
  Json(double) = delete;
  Json(Number value);
  Json(std::string value);
  Json(std::string_view value);
  Json(const char* value);
  Json(Array value);
  Json(Object value);
  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  Kind kind() const { return static_cast<Kind>(value_.index()); }
  // "null", "a boolean", "a number" and so on, for messages.
  std::string_view kind_name() const;
  bool is_null() const { return kind() == Kind::kNull; }
  bool is_bool() const { return kind() == Kind::kBool; }
  bool is_number() const { return kind() == Kind::kNumber; }
  bool is_string() const { return kind() == Kind::kString; }
  bool is_array() const { return kind() == Kind::kArray; }
  bool is_object() const { return kind() == Kind::kObject; }

  bool as_bool() const { return std::get<bool>(value_); }
  const std::string& as_digits() const { return std::get<Number>(value_).digits; }
  // The nearest double; infinite when out of range.
  double as_double() const;
  const std::string& as_string() const { return std::get<std::string>(value_); }
  std::string& as_string() { return std::get<std::string>(value_); }
  const Array& as_array() const { return std::get<Array>(value_); }
  Array& as_array() { return std::get<Array>(value_); }
  const Object& as_object() const { return std::get<Object>(value_); }
  Object& as_object() { return std::get<Object>(value_); }

  // Empty unless this is a number without fraction or exponent that fits.
  std::optional<int64_t> to_integer() const;

  // Null when the member is absent or this is no object. These scan: index a large object first.
  const Json* find(std::string_view key) const;
  Json* find(std::string_view key);
  // Replaces the member in place, or appends it.
  void set(std::string_view key, Json value);
  void erase(std::string_view key);

  // Sorts the members of every object within, by UTF-16 code unit.
  void sort_keys();

  // Compact text with minimal escapes, as Jackson writes it.
  std::string dump() const;
  void dump_to(std::string& out) const;

  // Which key or value of the parsed text this is, counted from 1; 0 if it was not parsed.
  // JsonPositions turns it into a line and column.
  uint32_t token() const { return token_; }
  void set_token(uint32_t token) { token_ = token; }

  // The order of members does not count; the spelling of numbers does.
  friend bool operator==(const Json& a, const Json& b);

 private:
  std::variant<std::monostate, bool, Number, std::string, Array, Object> value_;
  uint32_t token_ = 0;
};

struct Json::Member {
  std::string key;
  Json value;
};

// Appends `text` as a JSON string, quotes included.
void append_quoted(std::string& out, std::string_view text);
// `text` as a JSON string: the way to put a user's text in a message or a log line.
std::string quote(std::string_view text);

struct JsonSyntax {
  bool comments = false;
  // Ignore whatever follows the first value.
  bool trailing_text = false;
  int max_depth = 256;
  ErrorCode error_code = ErrorCode::kBadInput;
  // Keys and values. Each takes far more memory than its text.
  size_t most_tokens = SIZE_MAX;
};

// Skips a byte order mark. Of repeated keys, the first gives the place and the last the value.
// An error names the line and column.
Result<Json> parse_json(std::string_view text, const JsonSyntax& syntax = {});

// Finds parsed values in their text. Building it scans the text, so do that only to report.
class JsonPositions {
 public:
  explicit JsonPositions(std::string_view text);
  Position of_token(uint32_t token) const;
  Position of(const Json& value) const { return of_token(value.token()); }

 private:
  std::vector<Position> positions_;
};

}  // namespace cadastre
