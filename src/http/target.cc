#include "http/target.h"

#include <algorithm>

#include "base/text.h"
#include "base/try.h"

namespace cadastre::http {
namespace {

// Removes the text up to the next separator, and the separator, from `rest`.
std::string_view take_until(std::string_view& rest, char separator) {
  const std::string_view piece = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

// A request meant for a proxy names the scheme and host too.
std::string_view without_authority(std::string_view path) {
  if (path.starts_with('/')) return path;
  const size_t scheme_end = path.find("://");
  if (scheme_end == std::string_view::npos) return path;
  return path.substr(std::min(path.find('/', scheme_end + 3), path.size()));
}

// The result is `text` itself, or lies in `storage`, which must have room for it.
Result<std::string_view> decode(std::string_view text, char plus, std::string& storage) {
  const auto is_plain = [](unsigned char c) { return c != '%' && c != '+' && c < 0x80; };
  if (std::ranges::all_of(text, is_plain)) return text;

  const size_t start = storage.size();
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      storage += text[i] == '+' ? plus : text[i];
      continue;
    }
    const std::optional<std::string> byte = from_hex(text.substr(i + 1, 2));
    if (!byte || byte->size() != 1)
      return Error{ErrorCode::kBadInput,
                   "The URL has a '%' that is not followed by two hex digits. "
                   "Write a percent sign as %25."};
    storage += *byte;
    i += 2;
  }
  const std::string_view decoded = std::string_view(storage).substr(start);
  if (!is_utf8(decoded))
    return Error{ErrorCode::kBadInput,
                 "The URL is not UTF-8 once decoded. Percent-encode the UTF-8 bytes of each name."};
  return decoded;
}

}  // namespace

Result<void> Target::parse(std::string_view target) {
  segments_.clear();
  parameters_.clear();
  decoded_.clear();
  // Decoding never lengthens text, so the views into decoded_ stay valid as it fills.
  if (decoded_.capacity() < target.size()) decoded_.reserve(target.size());

  std::string_view query = target;
  std::string_view path = without_authority(take_until(query, '?'));
  while (!path.empty()) {
    const std::string_view segment = take_until(path, '/');
    if (!segment.empty()) segments_.push_back(TRY(decode(segment, '+', decoded_)));
  }
  while (!query.empty()) {
    std::string_view value = take_until(query, '&');
    if (value.empty()) continue;
    const std::string_view name = TRY(decode(take_until(value, '='), ' ', decoded_));
    parameters_.emplace_back(name, TRY(decode(value, ' ', decoded_)));
  }
  return {};
}

std::optional<std::string_view> Target::parameter(std::string_view name) const {
  for (const auto& [key, value] : parameters_)
    if (key == name) return value;
  return std::nullopt;
}

}  // namespace cadastre::http
