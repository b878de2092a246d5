#pragma once

#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "schema/json/node.h"
#include "schema/json/validator.h"

namespace cadastre::json_schema {

using Nodes = std::vector<const Node*>;

// Makes and owns the schemas with which a search is told what to look for. They point at the names
// and nodes that they are given.
class Demands {
 public:
  // Each node is charged to `budget`.
  explicit Demands(Validator& budget) : budget_(budget) {}

  // Null members are left out.
  const Node* all(Nodes members);
  const Node* any(Nodes members);
  const Node* typed(Types types);
  const Node* matching(const Pattern& pattern);
  // A search works out how to break `excluded`.
  const Node* negation(const Node* excluded);
  // A search only drops its guesses that fit `excluded`. Such a node has no kNot keyword.
  const Node* filter(Types types, const Node* excluded);
  const Node* none_of(std::span<const Json> values);

  // `value` may be null.
  const Node* with_property(std::string_view name, const Node* value);
  const Node* without_property(std::string_view name);
  const Node* with_item(size_t index, const Node* value);

  // Ways to break a node, each of which is enough. They may be none.
  const Node* breaking_property(const Node& node, std::string_view name);
  const Node* breaking_item(const Node& node, size_t index);
  const Node* breaking_dependency(const Node& node, std::string_view name);
  // The keywords about properties and items try these names, and indexes up to `last_index`.
  Nodes breaking(const Node& node, Keyword keyword, std::span<const std::string_view> names,
                 size_t last_index);

 private:
  Node& make(Types types = kAnyType);
  const Node* breaking_bound(const Bound& bound);
  Nodes breaking_contains(const Node& node);
  Nodes breaking_combination(const Node& node, Keyword keyword);
  Nodes breaking_names(const Node& node, Keyword keyword, std::span<const std::string_view> names);

  Validator& budget_;
  std::deque<Node> nodes_;
  // One for each node, so that a search of a recursive schema knows a goal when it meets it again.
  std::unordered_map<const Node*, const Node*> negations_;
  std::deque<Json::Array> values_;
  std::deque<ValueSet> value_sets_;
};

}  // namespace cadastre::json_schema
