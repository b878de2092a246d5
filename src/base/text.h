#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cadastre/result.h"

namespace cadastre {

// Case here is ASCII case.
bool equals_ignoring_case(std::string_view a, std::string_view b);
std::string to_upper(std::string_view text);
std::string to_lower(std::string_view text);

std::string_view trim(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

bool is_utf8(std::string_view text);

// The longest start of `text` that has at most `bytes` bytes and splits no character.
std::string_view utf8_prefix(std::string_view text, size_t bytes);

// Orders UTF-8 strings by UTF-16 code unit, as Java does. GUIDs and normal forms depend on it.
struct Utf16Less {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const;
};

// Lets a hash map with std::string keys be searched by std::string_view, with std::equal_to<>.
struct StringHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

// Columns count characters, not bytes.
Position position_at(std::string_view text, size_t offset);

// An error whose message reads "line 3, column 7: cause".
Error error_at(ErrorCode code, Position position, std::string_view cause);

// Empty unless all of `text` is one decimal number that fits.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc{} || end != last) return std::nullopt;
  return number;
}

std::string to_base64(std::string_view bytes);
// Takes the standard alphabet, with or without padding.
std::optional<std::string> from_base64(std::string_view text);
std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view text);

}  // namespace cadastre
