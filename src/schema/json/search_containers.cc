// How a search builds objects and arrays: as small as their keywords allow.

#include <algorithm>
#include <unordered_set>

#include "schema/json/scalars.h"
#include "schema/json/search.h"

namespace cadastre::json_schema {

using enum Keyword;

std::vector<std::string_view> Search::property_names(const Nodes& nodes) {
  std::vector<std::string_view> names;
  std::unordered_set<std::string_view> seen;
  const auto add = [&](std::string_view name) {
    if (spend(1) && seen.insert(name).second) names.push_back(name);
  };
  // Each pattern and each rule for names is tried alone, with each other one and against it.
  Nodes rules{demands_.typed(kString)};
  for (const Node* node : nodes) {
    std::ranges::for_each(node->required, add);
    for (const Property& property : node->properties) add(property.name);
    for (const PatternProperty& entry : node->pattern_properties)
      rules.push_back(demands_.matching(*entry.pattern));
    if (node->property_names) rules.push_back(node->property_names);
  }
  for (const std::string_view name : {"extra", "other"}) add(name);
  const auto add_found = [&](const Node* one, const Node* other) {
    Nodes goal{rules[0], one, other};
    std::optional<Json> name = find(goal);
    if (name && seen.contains(name->as_string())) {
      goal.push_back(demands_.none_of({&*name, 1}));
      name = find(goal);
    }
    if (name) add(names_.emplace_back(name->as_string()));
  };
  constexpr size_t kMostRulesToPair = 8;
  for (const Node* one : rules) {
    add_found(one, one);
    for (size_t i = 1; i < std::min(rules.size(), kMostRulesToPair); ++i) {
      if (rules[i] == one) continue;
      add_found(one, rules[i]);
      add_found(one, demands_.negation(rules[i]));
    }
  }
  return names;
}

std::optional<Json> Search::build_property(const Nodes& nodes, std::string_view name) {
  Nodes goal;
  bool evaluated = false;
  bool in_map = false;
  for (const Node* node : nodes) {
    if (!spend(1 + node->pattern_properties.size()) || !fits(node->property_names, name))
      return std::nullopt;
    node->for_property(name, [&](Keyword keyword, const Node& schema) {
      goal.push_back(&schema);
      evaluated = evaluated || node->source;
      in_map = in_map || (keyword == kAdditionalProperties && schema.keywords != 0);
    });
  }
  if (known_name_ && !in_map && !known_name_(name)) return std::nullopt;
  // A branch that is yet to be chosen may evaluate the property, so `false` must wait.
  for (const Node* node : nodes)
    if (!evaluated && node->unevaluated_properties && !node->unevaluated_properties->never)
      goal.push_back(node->unevaluated_properties);
  return find(goal);
}

std::optional<Json> Search::build_object(const Nodes& nodes) {
  Json::Object members;
  std::unordered_set<std::string_view> present;
  // Adds the names and those that they depend on, or none of them.
  const auto add = [&](std::vector<std::string_view> names) {
    const size_t before = members.size();
    for (size_t next = 0; next < names.size(); ++next) {
      const std::string_view name = names[next];
      if (present.contains(name)) continue;
      std::optional<Json> value = build_property(nodes, name);
      if (!value) {
        for (; members.size() > before; members.pop_back()) present.erase(members.back().key);
        return false;
      }
      present.insert(name);
      members.push_back({std::string(name), std::move(*value)});
      for (const Node* node : nodes)
        if (const Node* needs = node->dependent_required.find(name))
          names.insert(names.end(), needs->required.begin(), needs->required.end());
    }
    return true;
  };
  // The latest nodes are the most particular, and the quickest to fail.
  for (size_t i = nodes.size(); i-- > 0;)
    if (!add(nodes[i]->required)) return std::nullopt;
  const size_t least = least_count(nodes, kMinProperties);
  if (members.size() < least)
    for (const std::string_view name : property_names(nodes))
      if (members.size() < least) add({name});
  constexpr size_t kSpareNames = 4;
  Json::Array tried;
  while (members.size() < least) {
    Nodes goal{demands_.typed(kString), demands_.none_of(tried)};
    for (const Node* node : nodes) goal.push_back(node->property_names);
    const std::optional<Json> name = find(goal);
    if (!name || tried.size() > least + kSpareNames) return std::nullopt;
    tried.push_back(*name);
    add({names_.emplace_back(name->as_string())});
  }
  return Json(std::move(members));
}

std::optional<Json> Search::build_array(const Nodes& nodes) {
  const size_t least = least_count(nodes, kMinItems);
  size_t longest_tuple = 0;
  bool unique = false;
  // How many items fit each node's `contains` so far.
  std::vector<size_t> contained(nodes.size());
  const auto is_owed = [&](size_t i) { return contained[i] < nodes[i]->least_contained(); };
  for (const Node* node : nodes) {
    longest_tuple = std::max(longest_tuple, node->tuple.size());
    unique = unique || node->unique_items;
  }
  Json::Array items;
  while (spend(nodes.size())) {
    Nodes goal;
    Nodes wanted;
    for (size_t i = 0; i < nodes.size(); ++i) {
      const Node& node = *nodes[i];
      const Node* schema = node.for_item(items.size());
      const Node* rest = node.unevaluated_items;
      if (schema || (rest && !rest->never)) goal.push_back(schema ? schema : rest);
      const Bound* most = node.contains ? node.bound(kMaxContains) : nullptr;
      if (is_owed(i)) wanted.push_back(node.contains);
      if (most && contained[i] >= most->count()) goal.push_back(demands_.negation(node.contains));
    }
    if (items.size() >= least && wanted.empty()) return Json(std::move(items));
    if (unique && !items.empty()) goal.push_back(demands_.none_of(items));
    // An item pays as many debts as it can. Past the tuples, one that pays none is no help.
    const size_t plain = goal.size();
    const size_t fewest = plain + (wanted.empty() || items.size() < longest_tuple ? 0 : 1);
    goal.insert(goal.end(), wanted.begin(), wanted.end());
    std::optional<Json> item = find(goal);
    for (; !item && goal.size() > fewest; item = find(goal)) goal.pop_back();
    if (!item) return std::nullopt;
    for (size_t i = 0; i < nodes.size(); ++i)
      if (nodes[i]->contains && fits(nodes[i]->contains, *item)) ++contained[i];
    items.push_back(std::move(*item));
  }
  return std::nullopt;
}

}  // namespace cadastre::json_schema
