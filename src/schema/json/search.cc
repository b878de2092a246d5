#include "schema/json/search.h"

#include <algorithm>
#include <unordered_set>

#include "schema/json/scalars.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;

constexpr int kDeepestSplit = 400;
constexpr Types kTypesToTry[] = {kString, kInteger, kFraction, kBoolean, kNull, kObject, kArray};

// Those that the keywords speak of come first: an untyped schema with properties means an object.
std::vector<Types> types_to_try(Types allowed, const Nodes& nodes) {
  Types implied = 0;
  for (const Node* node : nodes) implied |= node->implied_types;
  std::vector<Types> types;
  for (const bool preferred : {true, false})
    for (const Types type : kTypesToTry)
      if ((allowed & type) != 0 && ((implied & type) != 0) == preferred) types.push_back(type);
  return types;
}

const ValueSet* fewest_values(const Nodes& nodes) {
  const ValueSet* fewest = nullptr;
  for (const Node* node : nodes)
    for (const ValueSet* set : {node->constant, node->enumeration})
      if (set && (!fewest || set->values().size() < fewest->values().size())) fewest = set;
  return fewest;
}

}  // namespace

// A keyword that can be met in several ways. For kNot, `node` is what is excluded; for
// kDependencies, the schema that `name` brings in; else the keyword's holder.
struct Search::Choice {
  Keyword keyword;
  const Node* node;
  std::string_view name = {};
};

struct Search::Case {
  // Their own keywords are to be met, and their references and allOf have been followed.
  Nodes nodes;
  std::unordered_set<const Node*> assumed;
  Types types = kAnyType;
  Nodes filtered_out;
  std::vector<Choice> choices;
};

std::optional<Json> Search::find(const Nodes& goal) {
  Nodes key = goal;
  std::sort(key.begin(), key.end());
  const auto [entry, is_new] = found_.try_emplace(std::move(key));
  Found& found = entry->second;
  if (!is_new) {
    if (found.in_progress) ++cutoffs_;
    return spend(1 + found.weight) ? found.value : std::nullopt;
  }
  const size_t cutoffs_before = cutoffs_;
  Case start;
  if (std::ranges::all_of(goal, [&](const Node* node) { return assume(start, node); }))
    found.value = solve(start, goal);
  found.in_progress = false;
  if (found.value) found.weight = found.value->dump().size() / 8;
  if (found.value || cutoffs_ == cutoffs_before) return found.value;
  found_.erase(entry);
  return std::nullopt;
}

bool Search::assume(Case& current, const Node* node) {
  Nodes pending{node};
  for (size_t next = 0; next < pending.size(); ++next) {
    node = pending[next];
    if (!node || !current.assumed.insert(node).second) continue;
    current.types &= node->never ? 0 : node->types;
    if (current.types == 0 || !spend(1)) return false;
    current.nodes.push_back(node);
    pending.insert(pending.end(), {node->ref, node->dynamic_ref});
    pending.insert(pending.end(), node->all_of.begin(), node->all_of.end());
    for (const Keyword keyword : {kAnyOf, kOneOf, kIf})
      if (node->has(keyword)) current.choices.push_back({keyword, node});
    if (node->has(kNot))
      current.choices.push_back({kNot, node->negated});
    else if (node->negated)
      current.filtered_out.push_back(node->negated);
    for (const auto& [name, schema] : node->dependent_schemas)
      current.choices.push_back({kDependencies, schema, name});
  }
  return true;
}

bool Search::fits(const Node* node, const Json& value) {
  return !node || validator_.check(*node, value) == true;
}

bool Search::meets(const Choice& choice, const Json& value) {
  const Node& node = *choice.node;
  const auto fitting = [&](const Node* member) { return fits(member, value); };
  if (choice.keyword == kAnyOf) return std::ranges::any_of(node.any_of, fitting);
  if (choice.keyword == kOneOf) return std::ranges::count_if(node.one_of, fitting) == 1;
  if (choice.keyword == kIf) return fitting(fitting(node.condition) ? node.then : node.otherwise);
  if (choice.keyword == kNot) return !fitting(&node);
  return !value.find(choice.name) || fitting(&node);
}

std::optional<Json> Search::solve(const Case& current, const Nodes& goal) {
  if (depth_ >= kDeepestSplit) {
    ++cutoffs_;
    return std::nullopt;
  }
  std::optional<size_t> broken;
  const auto is_answer = [&](const Json& value) {
    const auto fitting = [&](const Node* node) { return fits(node, value); };
    const auto own_fits = [&](const Node* node) { return validator_.check_own(*node, value); };
    if (!spend(1) || !std::ranges::all_of(current.nodes, own_fits)) return false;
    // The latest choices are the most particular, and the quickest to fail.
    for (size_t i = current.choices.size(); i-- > 0;) {
      if (meets(current.choices[i], value)) continue;
      if (!broken) broken = i;
      return false;
    }
    return std::ranges::none_of(current.filtered_out, fitting) &&
           std::ranges::all_of(goal, fitting);
  };
  const auto first_answer = [&]() -> std::optional<Json> {
    if (const ValueSet* listed = fewest_values(current.nodes)) {
      for (const Json* value : listed->values())
        if (is_answer(*value)) return *value;
      // Every value that could do has been tried.
      broken.reset();
      return std::nullopt;
    }
    for (const Types type : types_to_try(current.types, current.nodes)) {
      for (Json& value : guess(type, current.nodes))
        if (is_answer(value)) return std::move(value);
      if (broken) break;
    }
    return std::nullopt;
  };
  ++depth_;
  std::optional<Json> answer = first_answer();
  if (!answer && broken) answer = split(current, *broken, goal);
  --depth_;
  return answer;
}

std::optional<Json> Search::split(const Case& current, size_t index, const Nodes& goal) {
  const Choice& choice = current.choices[index];
  const Node& node = *choice.node;
  Nodes ways = choice.keyword == kOneOf ? node.one_of : Nodes();
  if (choice.keyword == kAnyOf) ways = node.any_of;
  if (choice.keyword == kDependencies) ways = {&node, demands_.without_property(choice.name)};
  if (choice.keyword == kIf)
    ways = {demands_.all({node.condition, node.then}),
            demands_.all({demands_.negation(node.condition), node.otherwise})};
  if (choice.keyword == kNot) {
    // `required` first, since leaving something out makes the smallest documents.
    ways = breaking(node, kRequired, current.nodes);
    for (auto keyword = kRef; keyword <= kMinProperties; keyword = Keyword(int(keyword) + 1))
      if (node.has(keyword) && keyword != kRequired && spend(1))
        std::ranges::copy(breaking(node, keyword, current.nodes), std::back_inserter(ways));
  }
  for (size_t way = 0; way < ways.size(); ++way) {
    if ((ways[way]->types & current.types) == 0) continue;
    if (!spend(current.nodes.size() + (current.choices.size() + node.one_of.size()) / 8)) break;
    Case narrower = current;
    narrower.choices.erase(narrower.choices.begin() + static_cast<ptrdiff_t>(index));
    for (size_t other = 0; choice.keyword == kOneOf && other < ways.size(); ++other)
      if (other != way) narrower.choices.push_back({kNot, ways[other]});
    if (!assume(narrower, ways[way])) continue;
    if (std::optional<Json> answer = solve(narrower, goal)) return answer;
  }
  return std::nullopt;
}

Nodes Search::breaking(const Node& node, Keyword keyword, const Nodes& context) {
  Nodes nodes = context;
  nodes.push_back(&node);
  size_t last_index = 0;
  for (const Node* other : nodes) last_index = std::max(last_index, other->tuple.size());
  std::vector<std::string_view> names;
  if (keyword >= kPatternProperties && keyword <= kPropertyNames) names = property_names(nodes);
  return demands_.breaking(node, keyword, names, last_index);
}

std::vector<Json> Search::guess(Types type, const Nodes& nodes) {
  if (type != kObject && type != kArray) {
    size_t excluded = 0;
    for (const Node* node : nodes)
      if (node->negated && node->negated->enumeration)
        excluded += node->negated->enumeration->values().size();
    return guess_scalars(type, nodes, excluded, validator_);
  }
  std::vector<Json> built;
  if (std::optional<Json> value = type == kObject ? build_object(nodes) : build_array(nodes))
    built.push_back(std::move(*value));
  return built;
}

}  // namespace cadastre::json_schema
