#include "schema/avro/defaults.h"

#include <algorithm>
#include <utility>

#include "schema/avro/numbers.h"
#include "schema/avro/wire.h"

namespace cadastre::avro {

bool DefaultChecker::fits(const Type& type, const Json& value) {
  if (--steps_left_ < 0) return false;
  switch (type.kind) {
    case Kind::kNull:
      return value.is_null();
    case Kind::kBoolean:
      return value.is_bool();
    case Kind::kInt:
      return value.to_integer() && std::in_range<int32_t>(*value.to_integer());
    case Kind::kLong:
      return value.to_integer().has_value();
    case Kind::kFloat:
    case Kind::kDouble:
      return real_of(value).has_value();
    case Kind::kString:
      return value.is_string();
    case Kind::kEnum:
      return value.is_string() && (!exact_ || type.index.find(value.as_string()) >= 0);
    case Kind::kBytes:
    case Kind::kFixed: {
      if (!value.is_string() || !exact_) return value.is_string();
      const auto bytes = bytes_of(value.as_string());
      return bytes && (type.kind == Kind::kBytes || bytes->size() == type.size);
    }
    case Kind::kUnion:
      return branch_for(type, value) >= 0;
    default:
      break;
  }
  if (type.kind == Kind::kArray ? !value.is_array() : !value.is_object()) return false;
  // It is false while under way: a default that contains itself has no end.
  const auto [entry, is_new] = known_.try_emplace({&type, &value}, false);
  bool& answer = entry->second;
  if (!is_new || depth_ >= kDeepestData) return answer;
  // An answer that is kept costs memory, and a record costs a look at each member.
  constexpr int64_t kStepsToKeep = 8;
  steps_left_ -= kStepsToKeep + (value.is_object() ? std::ssize(value.as_object()) : 0);
  ++depth_;
  answer = members_fit(type, value);
  --depth_;
  return answer;
}

int DefaultChecker::branch_for(const Type& union_type, const Json& value) {
  for (size_t i = 0; i < union_type.branches.size() && !gave_up(); ++i)
    if (fits(*union_type.branches[i], value)) return static_cast<int>(i);
  return -1;
}

bool DefaultChecker::members_fit(const Type& type, const Json& value) {
  if (type.kind == Kind::kRecord) return record_fits(type, value);
  if (type.kind == Kind::kArray)
    return std::ranges::all_of(value.as_array(),
                               [&](const Json& item) { return fits(*type.element, item); });
  return std::ranges::all_of(value.as_object(), [&](const Json::Member& member) {
    return fits(*type.element, member.value);
  });
}

bool DefaultChecker::record_fits(const Type& record, const Json& value) {
  int missing = record.fields_without_default;
  std::vector<bool> given(exact_ ? record.fields.size() : 0);
  for (const Json::Member& member : value.as_object()) {
    const int position = record.index.find(member.key);
    if (position < 0) continue;
    const Field& field = record.fields[position];
    if (!fits(*field.type, member.value)) return false;
    if (!field.default_value) --missing;
    if (exact_) given[position] = true;
  }
  if (missing > 0) return false;
  for (size_t i = 0; i < given.size(); ++i)
    if (!given[i] && !fits(*record.fields[i].type, *record.fields[i].default_value)) return false;
  return true;
}

std::optional<std::string> bytes_of(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    const unsigned char lead = text[i];
    if (lead > 0xC3) return std::nullopt;
    bytes += static_cast<char>(lead < 0x80 ? lead : lead << 6 | (text[++i] & 0x3F));
  }
  return bytes;
}

std::string text_of_bytes(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
    text += static_cast<char>(byte < 0x80 ? byte : byte & 0xBF);
  }
  return text;
}

}  // namespace cadastre::avro
