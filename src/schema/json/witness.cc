#include "schema/json/witness.h"

#include <algorithm>
#include <unordered_set>

namespace cadastre::json_schema {
namespace {

using enum Keyword;

constexpr int64_t kBaseSteps = 100'000;
constexpr int64_t kWitnessStepsPerNode = 20;
// How many searches' worth of steps all the proofs, or all the examples, may take together.
constexpr int64_t kFullSearchesForProofs = 8;
constexpr int64_t kFullSearchesForExamples = 32;
// Keeps a witness within the nesting that records may have.
constexpr size_t kLongestRoute = 128;

constexpr std::string_view kOutOfTime = "The time for making examples ran out.";

// Referenced schemas count too.
std::vector<const Node*> nodes_of(const Document& document) {
  std::vector<const Node*> nodes{document.root};
  std::unordered_set<const Node*> seen{document.root};
  for (size_t next = 0; next < nodes.size(); ++next)
    for (const Node* child : nodes[next]->children)
      if (seen.insert(child).second) nodes.push_back(child);
  return nodes;
}

int64_t steps_for_one(const Document& writer, const Document& reader) {
  int64_t size = 0;
  for (const Document* document : {&writer, &reader})
    for (const Node* node : nodes_of(*document))
      size += 1 + (node->enumeration ? std::ssize(node->enumeration->values()) : 0);
  return kBaseSteps + kWitnessStepsPerNode * size;
}

// LENIENT takes it that data holds no property that the writer's schema does not mention.
class MentionedNames {
 public:
  explicit MentionedNames(const Document& document) {
    for (const Node* node : nodes_of(document)) {
      names_.insert(node->required.begin(), node->required.end());
      for (const Property& property : node->properties) names_.insert(property.name);
      for (const PatternProperty& entry : node->pattern_properties) patterns_.insert(entry.pattern);
    }
  }

  bool operator()(std::string_view name) const {
    return names_.contains(name) ||
           std::ranges::any_of(patterns_, [&](const Pattern* p) { return p->matches(name); });
  }

 private:
  std::unordered_set<std::string_view> names_;
  std::unordered_set<const Pattern*> patterns_;
};

// The demand on a visit's parent that puts `inner` at the visit's place.
const Node* one_level_up(Search& search, const Visit& visit, const Node* inner) {
  Demands& demands = search.demands();
  const Node& writer = *visit.parent->writer->node;
  const Node& reader = *visit.parent->reader->node;
  switch (visit.place.keyword) {
    case kProperties:
      return demands.with_property(visit.place.name, inner);
    case kAdditionalProperties:
    case kUnevaluatedProperties: {
      Nodes ways;
      for (const std::string_view name : search.property_names({&writer, &reader}))
        if (!writer.properties.find(name) && !reader.properties.find(name))
          ways.push_back(demands.with_property(name, inner));
      return demands.any(std::move(ways));
    }
    case kDependencies:
      return demands.all({demands.with_property(visit.place.name, nullptr), inner});
    case kPrefixItems:
      return demands.with_item(visit.place.index, inner);
    case kItems:
    case kAdditionalItems:
    case kUnevaluatedItems:
      return demands.with_item(std::max(writer.tuple.size(), reader.tuple.size()), inner);
    default:
      return inner;
  }
}

// `breach`, in a value that takes the writer's side of the visit and that no other branch of the
// reader's accepts.
const Node* at_visit(Demands& demands, const Visit& visit, const Node* breach) {
  const Term& writer = *visit.writer;
  const Term& reader = *visit.reader;
  const bool has_other_branches = reader.is_combined() && reader.operation() != kAllOf;
  return demands.all({writer.kind == Term::Kind::kTyped ? demands.typed(writer.types) : nullptr,
                      has_other_branches ? demands.negation(reader.node) : nullptr, writer.node,
                      breach});
}

std::optional<Json> find_witness(Search& search, const Document& writer, const Document& reader,
                                 const Visit& visit, const Nodes& ways) {
  Demands& demands = search.demands();
  for (const Node* way : ways) {
    if (!search.spend(1)) break;
    const Node* demand = at_visit(demands, visit, way);
    // Most ways are ruled out by the writer's schema at that place alone.
    if (!search.find({demand})) continue;
    size_t length = 0;
    for (const Visit* step = &visit; step->parent; step = step->parent) {
      if (++length > kLongestRoute) {
        search.spend(search.steps_left() + 1);
        return std::nullopt;
      }
      demand = at_visit(demands, *step->parent, one_level_up(search, *step, demand));
    }
    if (auto witness = search.find({writer.root, demands.filter(kAnyType, reader.root), demand}))
      return witness;
  }
  return std::nullopt;
}

Nodes ways_to_show(Search& search, const Remark& remark) {
  Demands& demands = search.demands();
  const Node& reader = *remark.visit->reader->node;
  const auto& [keyword, name, index] = remark.place;
  if (keyword == kRequired) return {demands.without_property(name)};
  if (reports_missing_property(*remark.rule))
    return {demands.without_property(name), demands.breaking_property(reader, name)};
  if (keyword == kNone) return {demands.negation(&reader)};
  if (keyword == kProperties) return {demands.breaking_property(reader, name)};
  if (keyword == kPrefixItems) return {demands.breaking_item(reader, index)};
  if (keyword == kDependencies) return {demands.breaking_dependency(reader, name)};
  return search.breaking(reader, keyword, {remark.visit->writer->node});
}

// The validator has the last word, on the very text that is shown.
std::optional<Example> confirm(const Document& writer, const Document& reader, const Json& witness,
                               int64_t steps) {
  const std::string text = witness.dump();
  const Result<Json> parsed = parse_json(text);
  if (!parsed || Validator(steps).check(*writer.root, *parsed) != true ||
      Validator(steps).check(*reader.root, *parsed) != false)
    return std::nullopt;
  return Example{text, text, "fails: " + Validator(2 * steps).explain(*reader.root, *parsed)};
}

}  // namespace

std::vector<Proof> prove(const Document& writer, const Document& reader,
                         const std::vector<Suspect>& suspects, const CompareOptions& options) {
  std::vector<Proof> proofs;
  if (suspects.empty()) return proofs;
  std::optional<MentionedNames> mentioned;
  std::function<bool(std::string_view)> known_name;
  if (options.lenient) known_name = std::cref(mentioned.emplace(writer));
  const int64_t most = steps_for_one(writer, reader);
  int64_t left = most * kFullSearchesForProofs;
  for (const Suspect& suspect : suspects) {
    // Hopeless suspects must leave something for those after them.
    const int64_t steps = std::min(most, left / 2);
    if (steps <= 0) break;
    Search search(steps, options.deadline, known_name);
    std::optional<Json> witness =
        find_witness(search, writer, reader, *suspect.visit, suspect.ways(search));
    left -= steps - std::max<int64_t>(search.steps_left(), 0);
    if (witness && confirm(writer, reader, *witness, most))
      proofs.push_back({suspect, std::move(*witness)});
  }
  return proofs;
}

Illustrator::Illustrator(const Document& writer, const Document& reader,
                         const CompareOptions& options)
    : writer_(writer),
      reader_(reader),
      deadline_(options.example_deadline),
      steps_for_one_(steps_for_one(writer, reader)),
      steps_left_(steps_for_one_ * kFullSearchesForExamples) {}

std::optional<Json> Illustrator::find(const Remark& remark, bool& gave_up) {
  const int64_t steps = std::min(steps_for_one_, steps_left_);
  Search search(steps, deadline_);
  std::optional<Json> witness;
  if (search.spend(1))
    witness = find_witness(search, writer_, reader_, *remark.visit, ways_to_show(search, remark));
  gave_up = search.steps_left() < 0;
  steps_left_ -= steps - std::max<int64_t>(search.steps_left(), 0);
  return witness;
}

void Illustrator::illustrate(const Difference& difference, Finding& finding) {
  bool gave_up = false;
  std::optional<Json> witness = difference.cause ? find(*difference.cause, gave_up) : std::nullopt;
  if (!witness) witness = find(difference, gave_up);
  if (witness) finding.example = confirm(writer_, reader_, *witness, steps_for_one_);
  if (finding.example) return;
  finding.why_no_example =
      deadline_.passed() ? kOutOfTime
      : gave_up          ? "The search for an example reached its limit."
                : "No document was found that shows this; the rule may be stricter than the data.";
}

void Illustrator::illustrate(const Proof& proof, Finding& finding) {
  if (deadline_.passed())
    finding.why_no_example = kOutOfTime;
  else
    finding.example = confirm(writer_, reader_, proof.witness, steps_for_one_);
}

}  // namespace cadastre::json_schema
