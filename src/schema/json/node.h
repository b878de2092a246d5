#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "schema/json/keywords.h"
#include "schema/json/pattern.h"
#include "schema/json/values.h"

namespace cadastre::json_schema {

struct Node;
struct Resource;

// A keyword whose value is a number.
struct Bound {
  Keyword keyword;
  Decimal value;

  // The value as a length or a count, kept within what could be built.
  size_t count() const;
  bool is_upper() const;
  bool is_exclusive() const;
  // Whether a number, length or count is allowed.
  bool admits(const Decimal& measure) const;
};

struct Property {
  std::string_view name;
  const Node* schema = nullptr;
};

// Schemas by property name.
class Properties {
 public:
  void assign(std::vector<Property> properties);
  const Node* find(std::string_view name) const;
  // In the order of the text.
  auto begin() const { return in_order_.begin(); }
  auto end() const { return in_order_.end(); }
  bool empty() const { return in_order_.empty(); }

 private:
  std::vector<Property> in_order_;
  std::vector<Property> by_name_;
};

struct PatternProperty {
  const Pattern* pattern = nullptr;
  const Node* schema = nullptr;
};

// One schema or subschema, in the same form whatever its draft. References make these a graph, with
// cycles and with paths of any length.
struct Node {
  // Both are null in a node that no text holds.
  const Json* source = nullptr;
  const Resource* resource = nullptr;

  // The schema `false`.
  bool never = false;
  uint64_t keywords = 0;
  // The types that the keywords present are about.
  Types implied_types = 0;

  // Equal for nodes that are written alike, annotations aside. It does not look behind references.
  uint64_t digest = 0;
  // Every node that this one points at, in the order of the text.
  std::vector<const Node*> children;

  const Node* ref = nullptr;
  const Node* dynamic_ref = nullptr;
  // Set if `dynamic_ref` yields to the outermost anchor of this name.
  const std::string* dynamic_anchor = nullptr;
  // The reference of a stored schema that leads to nothing we have.
  std::string_view missing_ref;

  Types types = kAnyType;
  const ValueSet* enumeration = nullptr;
  const ValueSet* constant = nullptr;
  std::vector<const Node*> all_of, any_of, one_of;
  const Node* negated = nullptr;
  const Node* condition = nullptr;
  const Node* then = nullptr;
  const Node* otherwise = nullptr;

  std::vector<Bound> bounds;
  const Pattern* pattern = nullptr;

  // A list under `items` counts as kPrefixItems, and the schema that follows a tuple as
  // kAdditionalItems. `later_items` applies after the tuple, if there is one.
  std::vector<const Node*> tuple;
  const Node* later_items = nullptr;
  const Node* unevaluated_items = nullptr;
  const Node* contains = nullptr;
  bool unique_items = false;

  Properties properties;
  std::vector<PatternProperty> pattern_properties;
  const Node* additional_properties = nullptr;
  const Node* unevaluated_properties = nullptr;
  const Node* property_names = nullptr;
  // Sorted, without repeats.
  std::vector<std::string_view> required;
  // Each schema here has only `required`.
  Properties dependent_required;
  Properties dependent_schemas;

  static constexpr uint64_t bit(Keyword keyword) {
    return uint64_t{1} << static_cast<int>(keyword);
  }
  bool has(Keyword keyword) const { return (keywords & bit(keyword)) != 0; }
  const Bound* bound(Keyword keyword) const;
  bool is_required(std::string_view name) const;
  // How many items must fit `contains`.
  size_t least_contained() const;
  // The value under `name` in the text; null if there is none.
  const Json* written(std::string_view name) const { return source ? source->find(name) : nullptr; }
  // The same under any of the keyword's spellings.
  const Json* written(Keyword keyword) const;
  // The target, if this node has one reference and checks nothing else.
  const Node* only_ref() const;

  // Calls `visit(keyword, schema)` for each schema that the property `name` must fit,
  // `unevaluatedProperties` aside.
  void for_property(std::string_view name, const auto& visit, const auto& matches) const {
    const Node* declared = properties.find(name);
    if (declared) visit(Keyword::kProperties, *declared);
    bool matched = false;
    for (const PatternProperty& entry : pattern_properties) {
      if (!matches(*entry.pattern)) continue;
      matched = true;
      visit(Keyword::kPatternProperties, *entry.schema);
    }
    if (!declared && !matched && additional_properties)
      visit(Keyword::kAdditionalProperties, *additional_properties);
  }
  void for_property(std::string_view name, const auto& visit) const {
    for_property(name, visit, [&](const Pattern& pattern) { return pattern.matches(name); });
  }
  // Null if the item is free, `unevaluatedItems` aside.
  const Node* for_item(size_t index) const {
    return index < tuple.size() ? tuple[index] : later_items;
  }
};

inline uint64_t mix(uint64_t digest, uint64_t more) {
  digest = (digest ^ more) * 0x9E3779B97F4A7C15 + 1;
  return digest ^ (digest >> 29);
}
inline uint64_t mix(uint64_t digest, std::string_view more) {
  return mix(digest, std::hash<std::string_view>{}(more));
}

}  // namespace cadastre::json_schema
