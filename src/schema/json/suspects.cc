#include "schema/json/suspects.h"

#include <algorithm>
#include <map>
#include <set>

namespace cadastre::json_schema {
namespace {

using enum Keyword;
using Kind = Term::Kind;

const ValueSet* single_value(const Node& node) {
  const ValueSet* set = node.constant ? node.constant : node.enumeration;
  return set && set->values().size() == 1 ? set : nullptr;
}

// Whether the branches of a oneOf can overlap: not if their types or their tags differ.
struct Branch {
  const Node* node;
  Types types;
  // The branch's one value, or that of the required property that tells the branches apart.
  std::string tag;
  bool changed;
};

std::vector<Branch> branches_of(Comparison& comparison, const Visit& visit) {
  std::multimap<uint64_t, const Node*> unclaimed;
  if (visit.writer->is_combined() && visit.writer->combiner == kOneOf)
    for (const Node* branch : visit.writer->node->one_of) unclaimed.emplace(branch->digest, branch);
  std::vector<Branch> branches;
  std::optional<std::string_view> tag_name;
  for (const Node* written : visit.reader->node->one_of) {
    const auto twin = unclaimed.find(written->digest);
    const bool changed = twin == unclaimed.end() || !comparison.same(twin->second, written);
    if (twin != unclaimed.end()) unclaimed.erase(twin);
    const Node& node = *comparison.terms().of(*written).node;
    const ValueSet* tag = single_value(node);
    for (const std::string_view name : node.required) {
      const Node* property = node.properties.find(name);
      if (tag || !property || name != tag_name.value_or(name)) continue;
      tag = single_value(*comparison.terms().of(*property).node);
      if (tag) tag_name = name;
    }
    // A const object may be among the objects of a tagged branch.
    const bool usable = tag && !tag->values()[0]->is_object();
    branches.push_back(
        {written, node.types, usable ? canonical_text(*tag->values()[0]) : "", changed});
  }
  return branches;
}

Nodes overlaps(const std::vector<Branch>& branches, Search& search) {
  // Listing the pairs must leave steps for trying them.
  constexpr int64_t kStepsPerPair = 32;
  std::map<std::string_view, std::vector<const Branch*>> by_tag;
  for (const Branch& branch : branches) by_tag[branch.tag].push_back(&branch);
  Nodes ways;
  for (const Branch& branch : branches) {
    const auto pair_with = [&](const std::vector<const Branch*>& others) {
      for (const Branch* other : others) {
        if (!search.spend(1) || std::ssize(ways) * kStepsPerPair > search.steps_left())
          return false;
        const bool comes_later = other->changed && other >= &branch;
        if (!comes_later && (branch.types & other->types) != 0)
          ways.push_back(search.demands().all({branch.node, other->node}));
      }
      return true;
    };
    if (!branch.changed) continue;
    const bool may_go_on =
        branch.tag.empty() ? std::ranges::all_of(
                                 by_tag, [&](const auto& group) { return pair_with(group.second); })
                           : pair_with(by_tag[branch.tag]) && pair_with(by_tag[""]);
    if (!may_go_on) break;
  }
  return ways;
}

// The rules compare a property with what it is declared as, and look at no pattern's schema.
Nodes pattern_breaches(Comparison& comparison, const Node& writer, const Node& reader,
                       Search& search) {
  Demands& demands = search.demands();
  Nodes ways;
  for (const std::string_view name : search.property_names({&writer, &reader})) {
    if (!search.spend(writer.pattern_properties.size() + reader.pattern_properties.size())) break;
    Nodes written;
    bool by_pattern = false;
    writer.for_property(name, [&](Keyword keyword, const Node& schema) {
      written.push_back(&schema);
      by_pattern = by_pattern || keyword == kPatternProperties;
    });
    const auto suspect = [&](Keyword keyword, const Node& schema) {
      const bool unchecked =
          keyword == kPatternProperties ||
          (keyword == kProperties ? written.empty() && !writer.pattern_properties.empty()
                                  : by_pattern && !(comparison.options().lenient && schema.never));
      const auto is_same = [&](const Node* other) { return comparison.same(other, &schema); };
      if (unchecked && std::ranges::none_of(written, is_same))
        ways.push_back(demands.with_property(name, demands.negation(&schema)));
    };
    bool covered = false;
    reader.for_property(name, [&](Keyword keyword, const Node& schema) {
      covered = true;
      suspect(keyword, schema);
    });
    if (!covered && reader.unevaluated_properties)
      suspect(kUnevaluatedProperties, *reader.unevaluated_properties);
  }
  return ways;
}

class Finder {
 public:
  Finder(Comparison& comparison, const Walk& walk) : comparison_(comparison) {
    for (const Difference& difference : walk.differences)
      if (reports_missing_property(*difference.rule))
        missing_reported_.emplace(difference.visit, difference.place.name);
  }

  void inspect(const Visit& visit) {
    const Term& term = *visit.reader;
    const Node& writer = *visit.writer->node;
    const Node& reader = *term.node;
    if (term.is_combined() && term.combiner == kOneOf) inspect_one_of(visit);
    if (!visit.writer->is_kind_of(term)) return;
    if (term.kind == Kind::kIf &&
        (differ(writer.condition, reader.condition) || differ(writer.then, reader.then) ||
         differ(writer.otherwise, reader.otherwise)))
      add(rules::kConditionNarrowed, visit, kIf);
    if (term.kind == Kind::kNot && differ(writer.negated, reader.negated) && fits(visit))
      add(rules::kNegationWidened, visit, kNot);
    if (term.kind == Kind::kTyped && term.types == kObject) inspect_object(visit, writer, reader);
    if (term.kind == Kind::kTyped && term.types == kArray && reader.contains &&
        (differ(writer.contains, reader.contains) ||
         writer.least_contained() < reader.least_contained()) &&
        fits(visit))
      add(rules::kContainsNarrowed, visit, kContains);
  }

  std::vector<Suspect> take() { return std::move(suspects_); }

 private:
  bool differ(const Node* a, const Node* b) { return !comparison_.same(a, b); }
  // Where the rules already object, a document could be their finding over again.
  bool fits(const Visit& visit) { return comparison_.fits(*visit.writer, *visit.reader); }

  void add(const Rule& rule, const Visit& visit, Keyword keyword) {
    suspects_.push_back({{&rule, &visit, {keyword}}, [&visit, keyword](Search& search) {
                           return search.breaking(*visit.reader->node, keyword,
                                                  {visit.writer->node});
                         }});
  }

  void inspect_one_of(const Visit& visit) {
    if (visit.reader->node->one_of.size() < 2 || !fits(visit)) return;
    std::vector<Branch> branches = branches_of(comparison_, visit);
    if (std::ranges::any_of(branches, &Branch::changed))
      suspects_.push_back({{&rules::kOneOfOverlaps, &visit, {kOneOf}},
                           std::bind_front(overlaps, std::move(branches))});
  }

  void inspect_object(const Visit& visit, const Node& writer, const Node& reader) {
    for (const std::string_view name : reader.required) {
      const Node* declared = reader.properties.find(name);
      if (writer.is_required(name) || (declared && declared->written("default")) ||
          missing_reported_.contains({&visit, name}))
        continue;
      comparison_.hold(2 * sizeof(Suspect));
      suspects_.push_back(
          {{&rules::kUndeclaredRequired, &visit, {kRequired, name}},
           [name](Search& search) { return Nodes{search.demands().without_property(name)}; }});
    }
    if (reader.property_names && differ(writer.property_names, reader.property_names))
      add(rules::kPropertyNamesNarrowed, visit, kPropertyNames);
    if ((writer.has(kPatternProperties) || reader.has(kPatternProperties)) && fits(visit))
      suspects_.push_back({{&rules::kPatternPropertiesNarrowed, &visit, {kPatternProperties}},
                           std::bind_front(pattern_breaches, std::ref(comparison_),
                                           std::cref(writer), std::cref(reader))});
  }

  Comparison& comparison_;
  std::set<std::pair<const Visit*, std::string_view>> missing_reported_;
  std::vector<Suspect> suspects_;
};

}  // namespace

std::vector<Suspect> find_suspects(Comparison& comparison, const Walk& walk) {
  Finder finder(comparison, walk);
  for (const Visit& visit : walk.visits)
    if (!comparison.exhausted() && !visit.within_same) finder.inspect(visit);
  return finder.take();
}

}  // namespace cadastre::json_schema
