#include "schema/avro/binding.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace cadastre::avro {
namespace {

using Family = Logical::Family;

constexpr int kPossible = 1;
constexpr int kNatural = 2;
constexpr int kExact = 3;
constexpr int kNamed = 4;

int rate(bool natural, bool possible = false) {
  return natural ? kNatural : possible ? kPossible : 0;
}

// By how the names of a struct's members or an enum's symbols agree with the type's.
int rate_names(const Shape& shape, const auto& parts, const Type& type, size_t parts_of_type) {
  if (!shape.name.empty())
    return shape.name == type.full_name || shape.name == type.short_name() ? kNamed : kPossible;
  const bool all_found =
      std::ranges::all_of(parts, [&](const auto& part) { return type.index.find(part.name) >= 0; });
  return all_found && parts.size() == parts_of_type ? kExact : rate(all_found, true);
}

std::string describe(const Shape& shape) {
  switch (shape.form) {
    case Form::kNull:
      return "an empty value (nullopt, nullptr or monostate)";
    case Form::kBool:
      return "bool";
    case Form::kInteger:
      return fmt::format("int{}_t", 8 * shape.size);
    case Form::kReal:
      return shape.size == sizeof(float) ? "float" : "double";
    case Form::kString:
      return "std::string";
    case Form::kByteVector:
      return "std::vector<uint8_t>";
    case Form::kByteArray:
      return fmt::format("std::array<uint8_t, {}>", shape.size);
    case Form::kDecimal:
      return "Decimal";
    case Form::kTimeOfDay:
      return "std::chrono::duration";
    case Form::kTimePoint:
      return "std::chrono::time_point";
    case Form::kEnum:
      return "an enum";
    case Form::kStruct:
      return "a struct";
    case Form::kBoolVector:
      return "std::vector<bool>";
    case Form::kVector:
      return "std::vector";
    case Form::kMap:
      return "a map";
    case Form::kChoice:
      break;
  }
  std::string text;
  for (const Shape::Ref alternative : shape.alternatives)
    text += (text.empty() ? "" : " or ") + describe(alternative());
  return text;
}

}  // namespace

int suitability(const Shape& shape, const Type& type) {
  const Kind kind = type.kind;
  const Family family = type.logical.family;
  const bool wide = shape.size == 8;
  switch (shape.form) {
    case Form::kNull:
      return rate(kind == Kind::kNull);
    case Form::kBool:
      return rate(kind == Kind::kBoolean);
    case Form::kInteger:
      return rate(kind == (wide ? Kind::kLong : Kind::kInt), kind == Kind::kInt);
    case Form::kReal:
      return rate(kind == (wide ? Kind::kDouble : Kind::kFloat), kind == Kind::kFloat);
    case Form::kString:
      return rate(kind == Kind::kString, kind == Kind::kBytes || kind == Kind::kFixed);
    case Form::kByteVector:
      return rate(kind == Kind::kBytes, kind == Kind::kFixed);
    case Form::kByteArray:
      return rate(kind == Kind::kFixed && type.size == shape.size);
    case Form::kDecimal:
      return family == Family::kDecimal ? kExact : 0;
    case Form::kTimeOfDay:
    case Form::kTimePoint:
      if (type.logical.nanoseconds_per_unit == 0 ||
          (family == Family::kTime) != (shape.form == Form::kTimeOfDay))
        return 0;
      return type.logical.nanoseconds_per_unit == shape.nanoseconds_per_unit ? kNamed : kExact;
    case Form::kEnum:
      return kind == Kind::kEnum ? rate_names(shape, shape.symbols, type, type.symbols.size()) : 0;
    case Form::kStruct:
      return kind == Kind::kRecord ? rate_names(shape, shape.members, type, type.fields.size()) : 0;
    case Form::kBoolVector:
      return rate(kind == Kind::kArray && type.element->kind == Kind::kBoolean);
    case Form::kVector:
      return rate(kind == Kind::kArray);
    case Form::kMap:
      return rate(kind == Kind::kMap);
    case Form::kChoice:
      break;
  }
  int best = 0;
  for (const Shape::Ref alternative : shape.alternatives)
    best = std::max(best, suitability(alternative(), type));
  return best;
}

Result<size_t> choose_best(size_t count, const std::function<int(size_t)>& rate, const Shape& shape,
                           const Type& type) {
  std::vector<int> ratings;
  for (size_t i = 0; i < count; ++i) ratings.push_back(rate(i));
  const auto best = std::ranges::max_element(ratings);
  if (best == ratings.end() || *best == 0) return unsuitable(shape, type);
  if (std::ranges::count(ratings, *best) == 1) return static_cast<size_t>(best - ratings.begin());
  return Error{ErrorCode::kInvalidSchema,
               fmt::format("{} matches {} in more than one way; give each branch a C++ type of its "
                           "own, and call named() in the mapping of each struct",
                           describe(shape), describe(type))};
}

Error BindingPlace::too_deep() {
  return {ErrorCode::kInvalidSchema,
          fmt::format("records are nested deeper than the limit of {} levels", kDeepestData)};
}

Error BindingPlace::locate(Error error, const Type& record, std::string_view field) {
  if (!std::exchange(located_, true))
    error.message = fmt::format("{}.{}: {}", record.full_name, field, error.message);
  return error;
}

Error unsuitable(const Shape& shape, const Type& type) {
  return {ErrorCode::kInvalidSchema,
          fmt::format("{} in C++ does not match {} in the schema; change one of the two",
                      describe(shape), describe(type))};
}

Result<std::vector<const Shape::Member*>> members_by_field(const Shape& shape, const Type& record) {
  std::vector<const Shape::Member*> members(record.fields.size());
  for (const Shape::Member& member : shape.members) {
    const int field = record.index.find(member.name);
    if (field < 0 || members[field])
      return Error{
          ErrorCode::kInvalidSchema,
          fmt::format("the struct maps {} {} {}; correct its avro_mapping or the schema",
                      quote(member.name), field < 0 ? "but that is no field of" : "twice in",
                      record.full_name)};
    members[field] = &member;
  }
  return members;
}

UnitConversion::UnitConversion(int64_t from_nanoseconds, int64_t to_nanoseconds) {
  const int64_t common = std::gcd(from_nanoseconds, to_nanoseconds);
  multiplier_ = from_nanoseconds / common;
  divisor_ = to_nanoseconds / common;
}

}  // namespace cadastre::avro
