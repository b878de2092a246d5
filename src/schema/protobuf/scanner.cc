#include "schema/protobuf/scanner.h"

#include <fmt/core.h>
#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/text.h"

namespace cadastre::proto {
namespace {

constexpr auto kInWord = [] {
  std::array<bool, 256> table{};
  for (int c = 'a'; c <= 'z'; ++c) table[c] = table[c - 32] = true;
  for (const char c : std::string_view("0123456789_-.")) table[c] = true;
  return table;
}();

size_t word_length(std::string_view text) {
  size_t length = 0;
  for (; length < text.size(); ++length) {
    if (kInWord[static_cast<unsigned char>(text[length])]) continue;
    // A plus sign belongs only to a number's exponent.
    const bool in_exponent =
        text[length] == '+' && length > 0 && text[0] <= '9' && (text[length - 1] | 32) == 'e';
    if (!in_exponent) break;
  }
  return length;
}

}  // namespace

bool is_word(std::string_view text) { return !text.empty() && word_length(text) == text.size(); }

Error invalid_at(std::string_view source, Place place, std::string_view cause) {
  if (place.line == 0) return {ErrorCode::kInvalidSchema, std::string(cause)};
  return error_at(ErrorCode::kInvalidSchema, position_at(source, place.offset), cause);
}

bool Scanner::accept(char symbol) {
  if (peek() != symbol) return false;
  advance(1);
  return true;
}

void Scanner::expect(char symbol) {
  if (!accept(symbol)) fail_expecting(fmt::format("\"{}\"", symbol));
}

std::string_view Scanner::peek_word() const {
  const std::string_view rest = text_.substr(offset_);
  return rest.substr(0, word_length(rest));
}

bool Scanner::accept_word(std::string_view word) {
  if (peek() != word[0] || peek_word() != word) return false;
  advance(word.size());
  return true;
}

std::string_view Scanner::word(std::string_view what) {
  const std::string_view found = peek_word();
  if (found.empty()) fail_expecting(what);
  advance(found.size());
  return found;
}

std::string Scanner::string(std::string_view what) {
  if (!at_string()) fail_expecting(what);
  std::string out;
  while (at_string()) {
    const Place start = place();
    const char closing = text_[offset_++];
    while (!at_end() && peek() != closing) {
      const char c = text_[offset_++];
      if (c == '\n') ++line_;
      if (c == '\\' && !at_end()) {
        read_escape(out);
      } else {
        out += c;
      }
    }
    if (!accept(closing)) fail(start, "this string has no closing quote");
  }
  return out;
}

std::optional<uint32_t> Scanner::read_digits(int base, size_t most) {
  const std::string_view digits = text_.substr(offset_, most);
  uint32_t number = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), number, base).ptr;
  if (end == digits.data()) return std::nullopt;
  offset_ += end - digits.data();
  return number;
}

void Scanner::read_escape(std::string& out) {
  if (const auto byte = read_digits(8, 3)) return out.push_back(static_cast<char>(*byte));
  const Place start = place();
  const char letter = text_[offset_++];
  if (letter == 'x' || letter == 'X') {
    const auto byte = read_digits(16, 2);
    if (!byte) return fail(start, "\\x needs one or two hexadecimal digits after it");
    return out.push_back(static_cast<char>(*byte));
  }
  if (const auto code =
          (letter | 32) == 'u' ? read_digits(16, letter == 'u' ? 4 : 8) : std::nullopt) {
    uint32_t character = *code;
    if (character >> 10 == 0xD800 >> 10 && text_.substr(offset_).starts_with("\\u")) {
      offset_ += 2;  // The second half of a surrogate pair.
      character = 0x10000 + ((character & 0x3FF) << 10) + (read_digits(16, 4).value_or(0) & 0x3FF);
    }
    char bytes[4];
    out.append(bytes, google::protobuf::EncodeAsUTF8Char(character, bytes));
    return;
  }
  if (letter == '\n') ++line_;
  const size_t control = std::string_view("abtnvfr").find(letter);
  out += control == std::string_view::npos ? letter : static_cast<char>('\a' + control);
}

void Scanner::fail(Place place, std::string_view cause) {
  if (!error_) error_ = invalid_at(text_, place, cause);
  offset_ = text_.size();
}

void Scanner::fail_expecting(std::string_view what) {
  if (error_) return;
  std::string found = "the end of the file";
  if (static_cast<unsigned char>(peek()) >= 0x80) {
    found = "a character outside ASCII, which only a string or a comment can hold";
  } else if (!at_end()) {
    found = quote(text_.substr(offset_, std::clamp<size_t>(peek_word().size(), 1, 60)));
  }
  fail(place(), fmt::format("expected {} but found {}", what, found));
}

void Scanner::advance(size_t count) {
  if (++tokens_ > most_tokens_ && !error_)
    return fail(place(),
                fmt::format("the text has more words and signs than the limit of {}; split it up",
                            most_tokens_));
  offset_ += count;
  skip_space();
}

void Scanner::skip_space() {
  while (!at_end()) {
    const char c = text_[offset_];
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      line_ += c == '\n';
      ++offset_;
      continue;
    }
    if (c != '/') return;
    const std::string_view rest = text_.substr(offset_);
    if (rest.starts_with("//")) {
      offset_ += std::min(rest.find_first_of("\r\n"), rest.size());
    } else if (rest.starts_with("/*")) {
      const size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) return fail(place(), "this comment has no closing \"*/\"");
      line_ += static_cast<int>(std::count(rest.begin(), rest.begin() + end, '\n'));
      offset_ += end + 2;
    } else {
      return;
    }
  }
}

}  // namespace cadastre::proto
