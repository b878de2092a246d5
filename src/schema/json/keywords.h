#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"

namespace cadastre::json_schema {

enum class Draft : uint8_t { k4, k6, k7, k2019, k2020 };

// The draft whose meta-schema is at `uri`.
std::optional<Draft> draft_at(std::string_view uri);

enum class Keyword : uint8_t {
  kNone,
  // Those that no document is checked against.
  kId,
  kAnchor,
  kDynamicAnchor,
  kRecursiveAnchor,
  kDefinitions,
  kTitle,
  kDescription,
  kDefault,
  // Those for any type.
  kRef,
  kDynamicRef,
  kRecursiveRef,
  kType,
  kEnum,
  kConst,
  kAllOf,
  kAnyOf,
  kOneOf,
  kNot,
  kIf,
  kThen,
  kElse,
  // Those for one type.
  kMaxLength,
  kMinLength,
  kPattern,
  kFormat,
  kMaximum,
  kMinimum,
  kExclusiveMaximum,
  kExclusiveMinimum,
  kMultipleOf,
  kItems,
  kPrefixItems,
  kAdditionalItems,
  kUnevaluatedItems,
  kMaxItems,
  kMinItems,
  kUniqueItems,
  kContains,
  kMaxContains,
  kMinContains,
  kProperties,
  kPatternProperties,
  kAdditionalProperties,
  kUnevaluatedProperties,
  kPropertyNames,
  kRequired,
  kDependencies,
  kMaxProperties,
  kMinProperties,
};

// A set of JSON types. A number is whole or has a fraction, so that sets can be intersected.
using Types = uint8_t;
inline constexpr Types kNull = 1, kBoolean = 2, kInteger = 4, kFraction = 8, kString = 16,
                       kArray = 32, kObject = 64;
inline constexpr Types kNumber = kInteger | kFraction, kAnyType = 127;

// Zero if `name` is no type's.
Types type_named(std::string_view name);
// "string or null".
std::string describe_types(Types types);

// What a keyword's value must be.
enum class Shape : uint8_t {
  kAnything,
  kFlag,
  kText,
  kNumeric,
  kCount,
  kValues,
  kNames,
  kTypeNames,
  kSchema,
  kSchemaList,
  kSchemaOrList,
  kSchemaMap,
  kNamesMap,
  kSchemaOrNamesMap,
};

struct KeywordInfo {
  std::string_view name;
  Keyword keyword;
  Shape shape;
  Types applies_to = kAnyType;
  Draft first = Draft::k4;
  Draft last = Draft::k2020;
};

// Null if the draft has no such keyword.
const KeywordInfo* find_keyword(std::string_view name, Draft draft);
// Of a keyword with several spellings, the one that paths use.
const KeywordInfo& info_of(Keyword keyword);

// Looks no deeper than the names in a list.
bool has_shape(const Json& value, Shape shape);
// "a list of strings".
std::string_view describe_shape(Shape shape);

// A schema for the draft's schemas, made from the table of keywords.
Json meta_schema(Draft draft);

}  // namespace cadastre::json_schema
