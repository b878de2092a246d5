#include "schema/avro/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

namespace cadastre::avro {
namespace {

constexpr std::string_view kKeywords[] = {"null",   "boolean", "int",    "long",   "float",
                                          "double", "bytes",   "string", "record", "enum",
                                          "fixed",  "array",   "map",    "union"};

using Family = Logical::Family;

struct LogicalForm {
  std::string_view name;
  Kind kind;
  Family family;
  int64_t nanoseconds_per_unit = 0;
  size_t size = 0;
};

constexpr LogicalForm kLogicalForms[] = {
    {"date", Kind::kInt, Family::kDate, 86'400'000'000'000},
    {"time-millis", Kind::kInt, Family::kTime, 1'000'000},
    {"time-micros", Kind::kLong, Family::kTime, 1'000},
    {"timestamp-millis", Kind::kLong, Family::kTimestamp, 1'000'000},
    {"timestamp-micros", Kind::kLong, Family::kTimestamp, 1'000},
    {"timestamp-nanos", Kind::kLong, Family::kTimestamp, 1},
    {"local-timestamp-millis", Kind::kLong, Family::kTimestamp, 1'000'000},
    {"local-timestamp-micros", Kind::kLong, Family::kTimestamp, 1'000},
    {"local-timestamp-nanos", Kind::kLong, Family::kTimestamp, 1},
    {"big-decimal", Kind::kBytes, Family::kOther},
    {"uuid", Kind::kString, Family::kOther},
    {"uuid", Kind::kFixed, Family::kOther, 0, 16},
    {"duration", Kind::kFixed, Family::kOther, 0, 12},
};

Logical decimal_of(const Type& type) {
  const auto number = [&](std::string_view key) -> int64_t {
    const Json* value = find_prop(type.props, key);
    return value ? value->to_integer().value_or(-1) : 0;
  };
  if (type.kind != Kind::kBytes && type.kind != Kind::kFixed) return {};
  const double most_digits = type.kind == Kind::kBytes
                                 ? INT_MAX
                                 : std::log10(2.0) * (8 * static_cast<double>(type.size) - 1);
  const int64_t precision = number("precision");
  const int64_t scale = number("scale");
  if (precision <= 0 || precision > INT_MAX || static_cast<double>(precision) > most_digits ||
      scale < 0 || scale > precision)
    return {};
  return {Family::kDecimal, "decimal", static_cast<int>(precision), static_cast<int>(scale)};
}

}  // namespace

std::string_view keyword_of(Kind kind) { return kKeywords[static_cast<int>(kind)]; }

std::optional<Kind> kind_of(std::string_view keyword) {
  const auto* found = std::ranges::find(kKeywords, keyword);
  if (found == std::end(kKeywords)) return std::nullopt;
  return static_cast<Kind>(found - kKeywords);
}

const NameIndex::Entry* NameIndex::finish() {
  std::sort(entries_.begin(), entries_.end());
  const auto first = std::ranges::adjacent_find(entries_, {}, &Entry::first);
  return first == entries_.end() ? nullptr : &first[1];
}

std::span<const NameIndex::Entry> NameIndex::find_all(std::string_view name) const {
  const auto [first, last] = std::ranges::equal_range(entries_, name, {}, &Entry::first);
  return {first, last};
}

int NameIndex::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(entries_, name, {}, &Entry::first);
  return found != entries_.end() && found->first == name ? found->second : -1;
}

std::string_view short_name_of(std::string_view full_name) {
  return full_name.substr(full_name.rfind('.') + 1);
}

std::string_view name_space_of(std::string_view full_name) {
  const size_t dot = full_name.rfind('.');
  return full_name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::string_view Type::short_name() const { return short_name_of(full_name); }
std::string_view Type::name_space() const { return name_space_of(full_name); }

const Type& bare_primitive(Kind kind) {
  static const auto kTypes = [] {
    std::array<Type, static_cast<int>(Kind::kString) + 1> types;
    for (size_t i = 0; i < types.size(); ++i) types[i].kind = static_cast<Kind>(i);
    return types;
  }();
  return kTypes[static_cast<int>(kind)];
}

const Json* find_prop(const Json::Object& props, std::string_view key) {
  for (const Json::Member& prop : props)
    if (prop.key == key) return &prop.value;
  return nullptr;
}

Logical logical_type_of(const Type& type) {
  const Json* name = find_prop(type.props, "logicalType");
  if (!name || !name->is_string()) return {};
  if (name->as_string() == "decimal") return decimal_of(type);
  for (const LogicalForm& form : kLogicalForms)
    if (form.name == name->as_string() && form.kind == type.kind && form.size == type.size)
      return {form.family, form.name, 0, 0, form.nanoseconds_per_unit};
  return {};
}

std::string describe(const Type& type) {
  constexpr size_t kLongEnough = 200;
  if (type.element) return fmt::format("{}<{}>", type.label(), describe(*type.element));
  if (type.kind == Kind::kUnion) {
    std::string text;
    for (const Type* branch : type.branches) {
      if (text.size() > kLongEnough) return text + " | ...";
      text += (text.empty() ? "" : " | ") + describe(*branch);
    }
    return text.empty() ? "empty union" : text;
  }
  const Logical& logical = type.logical;
  if (logical.family == Family::kNone) return std::string(type.label());
  if (logical.family != Family::kDecimal) return fmt::format("{} ({})", type.label(), logical.name);
  return fmt::format("{} (decimal {},{})", type.label(), logical.precision, logical.scale);
}

}  // namespace cadastre::avro
