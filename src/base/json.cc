#include "base/json.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "base/text.h"

namespace cadastre {
namespace {

// With U+FFFD for each byte that is no part of a character.
std::string repaired_utf8(std::string_view text) {
  std::string repaired;
  while (!text.empty()) {
    const int size = std::max(1, std::countl_one(static_cast<unsigned char>(text[0])));
    const std::string_view character = text.substr(0, size);
    const bool whole = is_utf8(character);
    repaired += whole ? character : "\uFFFD";
    text.remove_prefix(whole ? character.size() : 1);
  }
  return repaired;
}

std::vector<const Json::Member*> sorted_members(const Json::Object& object) {
  std::vector<const Json::Member*> members;
  members.reserve(object.size());
  for (const Json::Member& member : object) members.push_back(&member);
  std::ranges::sort(members, {}, &Json::Member::key);
  return members;
}

// How one byte is written in a JSON string.
struct Spelling {
  std::array<char, 7> text;
  uint8_t size;
};

constexpr std::array<Spelling, 256> kSpellings = [] {
  std::array<Spelling, 256> spellings{};
  for (size_t byte = 0; byte < spellings.size(); ++byte) {
    if (byte < 0x20)
      spellings[byte] = {{'\\', 'u', '0', '0', "01"[byte >> 4], "0123456789ABCDEF"[byte & 15]}, 6};
    else
      spellings[byte] = {{static_cast<char>(byte)}, 1};
  }
  constexpr std::string_view kEscaped = "\b\t\n\f\r\"\\";
  for (size_t i = 0; i < kEscaped.size(); ++i) spellings[kEscaped[i]] = {{'\\', "btnfr\"\\"[i]}, 2};
  return spellings;
}();

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(Number value) : value_(std::move(value)) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(std::string_view value) : value_(std::in_place_type<std::string>, value) {}
Json::Json(const char* value) : Json(std::string_view(value)) {}
Json::Json(Array value) : value_(std::move(value)) {}
Json::Json(Object value) : value_(std::move(value)) {}
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

std::string_view Json::kind_name() const {
  constexpr std::string_view kNames[] = {"null",     "a boolean", "a number",
                                         "a string", "an array",  "an object"};
  return kNames[value_.index()];
}

double Json::as_double() const {
  // from_chars refuses what overflows or underflows; strtod rounds it.
  const std::optional<double> exact = parse_number<double>(as_digits());
  return exact ? *exact : std::strtod(as_digits().c_str(), nullptr);
}

std::optional<int64_t> Json::to_integer() const {
  return is_number() ? parse_number<int64_t>(as_digits()) : std::nullopt;
}

const Json* Json::find(std::string_view key) const {
  if (!is_object()) return nullptr;
  for (const Member& member : as_object())
    if (member.key == key) return &member.value;
  return nullptr;
}

Json* Json::find(std::string_view key) { return const_cast<Json*>(std::as_const(*this).find(key)); }

void Json::set(std::string_view key, Json value) {
  if (Json* present = find(key))
    *present = std::move(value);
  else
    as_object().push_back({std::string(key), std::move(value)});
}

void Json::erase(std::string_view key) {
  std::erase_if(as_object(), [&](const Member& member) { return member.key == key; });
}

void Json::sort_keys() {
  if (is_array())
    for (Json& item : as_array()) item.sort_keys();
  if (!is_object()) return;
  std::ranges::sort(as_object(), Utf16Less{}, &Member::key);
  for (Member& member : as_object()) member.value.sort_keys();
}

std::string Json::dump() const {
  std::string out;
  dump_to(out);
  return out;
}

void Json::dump_to(std::string& out) const {
  switch (kind()) {
    case Kind::kNull:
      out += "null";
      return;
    case Kind::kBool:
      out += as_bool() ? "true" : "false";
      return;
    case Kind::kNumber:
      out += as_digits();
      return;
    case Kind::kString:
      append_quoted(out, as_string());
      return;
    case Kind::kArray:
      out += '[';
      for (const Json& item : as_array()) {
        if (&item != as_array().data()) out += ',';
        item.dump_to(out);
      }
      out += ']';
      return;
    case Kind::kObject:
      out += '{';
      for (const Member& member : as_object()) {
        if (&member != as_object().data()) out += ',';
        append_quoted(out, member.key);
        out += ':';
        member.value.dump_to(out);
      }
      out += '}';
      return;
  }
}

bool operator==(const Json& a, const Json& b) {
  if (a.kind() != b.kind()) return false;
  switch (a.kind()) {
    case Json::Kind::kNull:
      return true;
    case Json::Kind::kBool:
      return a.as_bool() == b.as_bool();
    case Json::Kind::kNumber:
      return a.as_digits() == b.as_digits();
    case Json::Kind::kString:
      return a.as_string() == b.as_string();
    case Json::Kind::kArray:
      return a.as_array() == b.as_array();
    case Json::Kind::kObject:
      break;
  }
  return std::ranges::equal(sorted_members(a.as_object()), sorted_members(b.as_object()),
                            [](const Json::Member* x, const Json::Member* y) {
                              return x->key == y->key && x->value == y->value;
                            });
}

void append_quoted(std::string& out, std::string_view text) {
  // Escaping through a buffer on the stack saves a capacity check for each byte.
  constexpr size_t kChunk = 256;
  char buffer[kChunk * sizeof(Spelling)];
  const std::string_view whole = text;
  const size_t start = out.size();
  unsigned bits_seen = 0;
  char* next = buffer;
  *next++ = '"';
  while (true) {
    // A schema has a quote every few bytes, too irregularly for a branch.
    for (const unsigned char byte : text.substr(0, kChunk)) {
      std::memcpy(next, &kSpellings[byte], sizeof(Spelling));
      next += kSpellings[byte].size;
      bits_seen |= byte;
    }
    if (text.size() <= kChunk) break;
    text.remove_prefix(kChunk);
    out.append(buffer, next - buffer);
    next = buffer;
  }
  *next++ = '"';
  out.append(buffer, next - buffer);
  if (bits_seen < 0x80 || is_utf8(whole)) return;
  // An escape in a .proto file can spell any byte, and one such byte would spoil a whole answer.
  out.resize(start);
  append_quoted(out, repaired_utf8(whole));
}

std::string quote(std::string_view text) {
  std::string out;
  append_quoted(out, text);
  return out;
}

}  // namespace cadastre
