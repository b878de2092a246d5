#include "schema/json/demands.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;

constexpr size_t kStepsPerNode = 4;

constexpr std::pair<Keyword, Keyword> kOpposites[] = {{kMaximum, kExclusiveMinimum},
                                                      {kMinimum, kExclusiveMaximum},
                                                      {kMaxLength, kMinLength},
                                                      {kMaxItems, kMinItems},
                                                      {kMaxProperties, kMinProperties}};

}  // namespace

Node& Demands::make(Types types) {
  budget_.spend(kStepsPerNode);
  Node& node = nodes_.emplace_back();
  node.types = types;
  return node;
}

const Node* Demands::all(Nodes members) {
  std::erase(members, nullptr);
  if (members.size() == 1) return members[0];
  Node& node = make();
  node.keywords = Node::bit(kAllOf);
  node.all_of = std::move(members);
  return &node;
}

const Node* Demands::any(Nodes members) {
  if (members.size() == 1) return members[0];
  Node& node = make(members.empty() ? 0 : kAnyType);
  node.keywords = Node::bit(kAnyOf);
  node.any_of = std::move(members);
  return &node;
}

const Node* Demands::typed(Types types) { return &make(types); }

const Node* Demands::matching(const Pattern& pattern) {
  Node& node = make(kString);
  node.keywords = Node::bit(kPattern);
  node.pattern = &pattern;
  return &node;
}

const Node* Demands::negation(const Node* excluded) {
  const Node*& known = negations_[excluded];
  if (known) return known;
  Node& node = make();
  node.keywords = Node::bit(kNot);
  node.negated = excluded;
  return known = &node;
}

const Node* Demands::filter(Types types, const Node* excluded) {
  Node& node = make(types);
  node.negated = excluded;
  return &node;
}

const Node* Demands::none_of(std::span<const Json> values) {
  budget_.spend(values.size());
  const Json::Array& kept = values_.emplace_back(values.begin(), values.end());
  ValueSet& set = value_sets_.emplace_back();
  set.assign(kept.data(), kept.size());
  Node& listed = make();
  listed.enumeration = &set;
  return filter(kAnyType, &listed);
}

const Node* Demands::with_property(std::string_view name, const Node* value) {
  Node& node = make(kObject);
  node.keywords = Node::bit(kRequired) | Node::bit(kProperties);
  node.required = {name};
  if (value) node.properties.assign({{name, value}});
  return &node;
}

const Node* Demands::without_property(std::string_view name) {
  Node& node = make(kObject);
  node.keywords = Node::bit(kProperties);
  node.properties.assign({{name, typed(0)}});
  return &node;
}

const Node* Demands::with_item(size_t index, const Node* value) {
  budget_.spend(index);
  Node& node = make(kArray);
  node.bounds.push_back({kMinItems, Decimal(index + 1)});
  node.tuple.assign(index, typed(kAnyType));
  node.tuple.push_back(value);
  return &node;
}

const Node* Demands::breaking_property(const Node& node, std::string_view name) {
  Nodes schemas;
  node.for_property(name, [&](Keyword, const Node& schema) { schemas.push_back(&schema); });
  if (schemas.empty()) schemas.push_back(node.unevaluated_properties);
  return with_property(name, negation(all(std::move(schemas))));
}

const Node* Demands::breaking_item(const Node& node, size_t index) {
  const Node* schema = node.for_item(index);
  return with_item(index, negation(all({schema ? schema : node.unevaluated_items})));
}

const Node* Demands::breaking_dependency(const Node& node, std::string_view name) {
  return all({with_property(name, nullptr), negation(all({node.dependent_required.find(name),
                                                          node.dependent_schemas.find(name)}))});
}

const Node* Demands::breaking_bound(const Bound& bound) {
  const Types types = info_of(bound.keyword).applies_to;
  Node& node = make(types);
  if (bound.keyword == kMultipleOf) {
    node.bounds = {bound};
    return filter(types, &node);
  }
  Keyword opposite = kNone;
  for (const auto& [one, other] : kOpposites)
    if (bound.keyword == one || bound.keyword == other)
      opposite = bound.keyword == one ? other : one;
  if (types == kNumber)
    node.bounds = {{opposite, bound.value}};
  else if (bound.is_upper() || bound.count() > 0)
    node.bounds = {{opposite, Decimal(bound.is_upper() ? bound.count() + 1 : bound.count() - 1)}};
  else
    node.types = 0;
  return &node;
}

Nodes Demands::breaking_contains(const Node& node) {
  Nodes ways;
  if (!node.contains) return ways;
  if (const size_t count = node.least_contained(); count > 0 && budget_.spend(count)) {
    Node& too_few = make(kArray);
    too_few.tuple.assign(count - 1, typed(kAnyType));
    too_few.later_items = negation(node.contains);
    ways.push_back(&too_few);
  }
  if (const Bound* most = node.bound(kMaxContains)) {
    Node& too_many = make(kArray);
    too_many.contains = node.contains;
    too_many.bounds = {{kMinContains, Decimal(most->count() + 1)}};
    ways.push_back(&too_many);
  }
  return ways;
}

Nodes Demands::breaking_combination(const Node& node, Keyword keyword) {
  const Nodes& members = keyword == kAllOf   ? node.all_of
                         : keyword == kAnyOf ? node.any_of
                                             : node.one_of;
  Nodes negations;
  for (const Node* member : members) negations.push_back(negation(member));
  if (keyword == kAllOf) return negations;
  Nodes ways{all(std::move(negations))};
  for (size_t i = 1; keyword == kOneOf && i < members.size() && budget_.spend(i / 8); ++i)
    ways.push_back(all({members[i], any({members.begin(), members.begin() + ptrdiff_t(i)})}));
  return ways;
}

Nodes Demands::breaking_names(const Node& node, Keyword keyword,
                              std::span<const std::string_view> names) {
  Nodes ways;
  for (const std::string_view name : names) {
    if (!budget_.spend(1 + node.pattern_properties.size())) break;
    if (keyword == kPropertyNames) {
      if (budget_.check(*node.property_names, name) == false)
        ways.push_back(with_property(name, nullptr));
      continue;
    }
    bool covered = false;
    node.for_property(name, [&](Keyword by, const Node& schema) {
      covered = true;
      if (by == keyword) ways.push_back(with_property(name, negation(&schema)));
    });
    if (keyword == kUnevaluatedProperties && !covered)
      ways.push_back(breaking_property(node, name));
  }
  return ways;
}

Nodes Demands::breaking(const Node& node, Keyword keyword, std::span<const std::string_view> names,
                        size_t last_index) {
  Nodes ways;
  switch (keyword) {
    case kRef:
    case kDynamicRef:
    case kRecursiveRef:
      return {negation(all({keyword == kRef ? node.ref : node.dynamic_ref}))};
    case kType:
      return {typed(kAnyType & ~node.types)};
    case kEnum:
    case kConst: {
      Node& listed = make();
      listed.enumeration = keyword == kEnum ? node.enumeration : node.constant;
      return {filter(kAnyType, &listed)};
    }
    case kAllOf:
    case kAnyOf:
    case kOneOf:
      return breaking_combination(node, keyword);
    case kNot:
      return {node.negated};
    case kIf:
      if (node.then) ways.push_back(all({node.condition, negation(node.then)}));
      if (node.otherwise) ways.push_back(all({negation(node.condition), negation(node.otherwise)}));
      return ways;
    case kPattern:
      return {filter(kString, matching(*node.pattern))};
    case kItems:
    case kPrefixItems:
    case kAdditionalItems:
    case kUnevaluatedItems: {
      const bool in_tuple = keyword == kPrefixItems;
      const size_t end = in_tuple ? node.tuple.size() : std::max(last_index, node.tuple.size()) + 1;
      for (size_t i = in_tuple ? 0 : node.tuple.size(); i < end && budget_.spend(1); ++i)
        ways.push_back(breaking_item(node, i));
      return ways;
    }
    case kUniqueItems: {
      Node& unique = make();
      unique.unique_items = node.unique_items;
      // Items for which nothing else is asked come out alike.
      for (const size_t index : {size_t{1}, last_index + 2})
        ways.push_back(all({with_item(index, typed(kAnyType)), filter(kArray, &unique)}));
      return ways;
    }
    case kContains:
    case kMaxContains:
    case kMinContains:
      return breaking_contains(node);
    case kProperties:
      for (const auto& [name, schema] : node.properties)
        ways.push_back(with_property(name, negation(schema)));
      return ways;
    case kPatternProperties:
    case kAdditionalProperties:
    case kUnevaluatedProperties:
    case kPropertyNames:
      return breaking_names(node, keyword, names);
    case kRequired:
      for (const std::string_view name : node.required) ways.push_back(without_property(name));
      return ways;
    case kDependencies:
      for (const Properties* dependents : {&node.dependent_required, &node.dependent_schemas})
        for (const Property& dependent : *dependents)
          ways.push_back(breaking_dependency(node, dependent.name));
      return ways;
    default:
      if (const Bound* bound = node.bound(keyword)) ways.push_back(breaking_bound(*bound));
      return ways;
  }
}

}  // namespace cadastre::json_schema
