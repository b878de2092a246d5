#include "schema/json/keywords.h"

#include <algorithm>
#include <unordered_map>

namespace cadastre::json_schema {
namespace {

using enum Draft;
using enum Keyword;
using enum Shape;

// Rows with the same name are adjacent.
constexpr KeywordInfo kKeywords[] = {
    {"$id", kId, kText, kAnyType, k6},
    {"id", kId, kText, kAnyType, k4, k4},
    {"$anchor", kAnchor, kText, kAnyType, k2019},
    {"$dynamicAnchor", kDynamicAnchor, kText, kAnyType, k2019},
    {"$recursiveAnchor", kRecursiveAnchor, kFlag, kAnyType, k2019, k2019},
    {"definitions", kDefinitions, kSchemaMap},
    {"$defs", kDefinitions, kSchemaMap},
    {"title", kTitle, kText},
    {"description", kDescription, kText},
    {"default", kDefault, kAnything},
    {"$ref", kRef, kText},
    {"$dynamicRef", kDynamicRef, kText, kAnyType, k2019},
    {"$recursiveRef", kRecursiveRef, kText, kAnyType, k2019, k2019},
    {"type", kType, kTypeNames},
    {"enum", kEnum, kValues},
    {"const", kConst, kAnything, kAnyType, k6},
    {"allOf", kAllOf, kSchemaList},
    {"anyOf", kAnyOf, kSchemaList},
    {"oneOf", kOneOf, kSchemaList},
    {"not", kNot, kSchema},
    {"if", kIf, kSchema, kAnyType, k7},
    {"then", kThen, kSchema, kAnyType, k7},
    {"else", kElse, kSchema, kAnyType, k7},
    {"maxLength", kMaxLength, kCount, kString},
    {"minLength", kMinLength, kCount, kString},
    {"pattern", kPattern, kText, kString},
    {"format", kFormat, kText, kString},
    {"maximum", kMaximum, kNumeric, kNumber},
    {"minimum", kMinimum, kNumeric, kNumber},
    {"exclusiveMaximum", kExclusiveMaximum, kNumeric, kNumber, k6},
    {"exclusiveMaximum", kExclusiveMaximum, kFlag, kNumber, k4, k4},
    {"exclusiveMinimum", kExclusiveMinimum, kNumeric, kNumber, k6},
    {"exclusiveMinimum", kExclusiveMinimum, kFlag, kNumber, k4, k4},
    {"multipleOf", kMultipleOf, kNumeric, kNumber},
    {"items", kItems, kSchemaOrList, kArray, k4, k2019},
    {"items", kItems, kSchema, kArray, k2020},
    {"prefixItems", kPrefixItems, kSchemaList, kArray, k2019},
    {"additionalItems", kAdditionalItems, kSchema, kArray, k4, k2019},
    {"unevaluatedItems", kUnevaluatedItems, kSchema, kArray, k2019},
    {"maxItems", kMaxItems, kCount, kArray},
    {"minItems", kMinItems, kCount, kArray},
    {"uniqueItems", kUniqueItems, kFlag, kArray},
    {"contains", kContains, kSchema, kArray, k6},
    {"maxContains", kMaxContains, kCount, kArray, k2019},
    {"minContains", kMinContains, kCount, kArray, k2019},
    {"properties", kProperties, kSchemaMap, kObject},
    {"patternProperties", kPatternProperties, kSchemaMap, kObject},
    {"additionalProperties", kAdditionalProperties, kSchema, kObject},
    {"unevaluatedProperties", kUnevaluatedProperties, kSchema, kObject, k2019},
    {"propertyNames", kPropertyNames, kSchema, kObject, k6},
    {"required", kRequired, kNames, kObject},
    {"dependencies", kDependencies, kSchemaOrNamesMap, kObject, k4, k7},
    {"dependentRequired", kDependencies, kNamesMap, kObject, k2019},
    {"dependentSchemas", kDependencies, kSchemaMap, kObject, k2019},
    {"maxProperties", kMaxProperties, kCount, kObject},
    {"minProperties", kMinProperties, kCount, kObject},
};

constexpr std::pair<std::string_view, Types> kTypes[] = {
    {"object", kObject},   {"array", kArray},     {"string", kString}, {"number", kNumber},
    {"integer", kInteger}, {"boolean", kBoolean}, {"null", kNull}};

struct ShapeInfo {
  std::string_view description;
  std::string_view schema;
};

// In the order of Shape.
constexpr ShapeInfo kShapes[] = {
    {"any value", "{}"},
    {"true or false", R"({"type":"boolean"})"},
    {"a string", R"({"type":"string"})"},
    {"a number", R"({"type":"number"})"},
    {"a whole number", R"({"type":"integer","minimum":0})"},
    {"a list", R"({"type":"array"})"},
    {"a list of property names", R"({"type":"array","items":{"type":"string"}})"},
    {"a type's name or a list of them",
     R"({"anyOf":[{"$ref":"#/$defs/type"},{"type":"array","items":{"$ref":"#/$defs/type"}}]})"},
    {"a schema (an object, true or false)", R"({"$ref":"#"})"},
    {"a list of schemas", R"({"type":"array","minItems":1,"items":{"$ref":"#"}})"},
    {"a schema or a list of schemas",
     R"({"anyOf":[{"$ref":"#"},{"type":"array","items":{"$ref":"#"}}]})"},
    {"an object of schemas", R"({"type":"object","additionalProperties":{"$ref":"#"}})"},
    {"an object of lists of property names",
     R"({"type":"object","additionalProperties":{"type":"array","items":{"type":"string"}}})"},
    {"an object of schemas or lists of property names",
     R"({"type":"object","additionalProperties":
         {"anyOf":[{"$ref":"#"},{"type":"array","items":{"type":"string"}}]}})"},
};

bool in_draft(const KeywordInfo& info, Draft draft) {
  return info.first <= draft && draft <= info.last;
}

bool is_names(const Json& value) {
  return value.is_array() && std::ranges::all_of(value.as_array(), &Json::is_string);
}

}  // namespace

std::optional<Draft> draft_at(std::string_view uri) {
  constexpr std::pair<std::string_view, Draft> kDrafts[] = {
      {"json-schema.org/schema", k4},
      {"json-schema.org/draft-04/schema", k4},
      {"json-schema.org/draft-06/schema", k6},
      {"json-schema.org/draft-07/schema", k7},
      {"json-schema.org/draft/2019-09/schema", k2019},
      {"json-schema.org/draft/2020-12/schema", k2020}};
  if (!uri.starts_with("http://") && !uri.starts_with("https://")) return std::nullopt;
  uri.remove_prefix(uri.find("//") + 2);
  if (uri.ends_with('#')) uri.remove_suffix(1);
  for (const auto& [address, draft] : kDrafts)
    if (uri == address) return draft;
  return std::nullopt;
}

Types type_named(std::string_view name) {
  for (const auto& [type_name, types] : kTypes)
    if (name == type_name) return types;
  return 0;
}

std::string describe_types(Types types) {
  std::string text;
  for (const auto& [name, named] : kTypes) {
    if ((types & named) != named) continue;
    types &= ~named;
    text.append(text.empty() ? "" : " or ").append(name);
  }
  if (types == kFraction && text.empty()) return "number";
  return text.empty() ? "nothing" : text;
}

const KeywordInfo* find_keyword(std::string_view name, Draft draft) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const KeywordInfo*> rows;
    for (const KeywordInfo& info : kKeywords) rows.emplace(info.name, &info);
    return rows;
  }();
  const auto found = by_name.find(name);
  if (found == by_name.end()) return nullptr;
  for (const KeywordInfo* row = found->second; row != std::end(kKeywords) && row->name == name;
       ++row)
    if (in_draft(*row, draft)) return row;
  return nullptr;
}

const KeywordInfo& info_of(Keyword keyword) {
  static constexpr KeywordInfo kNoKeyword{"", kNone, kAnything};
  const KeywordInfo* row = std::ranges::find(kKeywords, keyword, &KeywordInfo::keyword);
  return row == std::end(kKeywords) ? kNoKeyword : *row;
}

bool has_shape(const Json& value, Shape shape) {
  switch (shape) {
    case kAnything:
      return true;
    case kFlag:
      return value.is_bool();
    case kText:
      return value.is_string();
    case kNumeric:
    case kCount:
      return value.is_number();
    case kValues:
    case kSchemaList:
      return value.is_array();
    case kNames:
      return is_names(value);
    case kTypeNames:
      return value.is_string() || is_names(value);
    case kSchema:
      return value.is_object() || value.is_bool();
    case kSchemaOrList:
      return has_shape(value, kSchema) || value.is_array();
    case kSchemaMap:
      return value.is_object();
    case kNamesMap:
    case kSchemaOrNamesMap:
      break;
  }
  return value.is_object() && std::ranges::all_of(value.as_object(), [&](const Json::Member& m) {
           return is_names(m.value) || (shape == kSchemaOrNamesMap && !m.value.is_array());
         });
}

std::string_view describe_shape(Shape shape) {
  return kShapes[static_cast<int>(shape)].description;
}

Json meta_schema(Draft draft) {
  Json::Object properties;
  for (const KeywordInfo& info : kKeywords)
    if (in_draft(info, draft))
      properties.push_back(
          {std::string(info.name), *parse_json(kShapes[static_cast<int>(info.shape)].schema)});
  Json::Array type_names;
  for (const auto& [name, types] : kTypes) type_names.emplace_back(name);
  return Json::Object{{"type", Json::Array{"object", "boolean"}},
                      {"properties", std::move(properties)},
                      {"$defs", Json::Object{{"type", Json::Object{{"enum", type_names}}}}}};
}

}  // namespace cadastre::json_schema
