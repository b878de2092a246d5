#include "schema/json/term.h"

#include <unordered_set>

#include "schema/json/document.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;
using Kind = Term::Kind;

constexpr Types kKindsOfType[] = {kObject, kArray, kString, kNumber, kBoolean, kNull};

// The node's own kinds of keywords, references aside.
std::vector<Term> parts_of(const Node& node) {
  std::vector<Term> parts;
  for (const Keyword combiner : {kAllOf, kAnyOf, kOneOf})
    if (node.has(combiner)) parts.push_back({&node, Kind::kCombined, kAnyType, combiner});
  if (node.enumeration) parts.push_back({&node, Kind::kEnum});
  if (node.constant) parts.push_back({&node, Kind::kConst});
  if (node.negated) parts.push_back({&node, Kind::kNot});
  if (node.condition) parts.push_back({&node, Kind::kIf});
  if (!node.missing_ref.empty()) parts.push_back({&node, Kind::kMissing});
  if (node.has(kType) && node.written("type")->is_array()) {
    parts.push_back({&node, Kind::kCombined, node.types, kType});
    return parts;
  }
  const Types types = node.has(kType) ? node.types : node.implied_types;
  for (const Types kind : kKindsOfType)
    if ((types & kind) != 0) parts.push_back({&node, Kind::kTyped, Types(types & kind)});
  return parts;
}

uint64_t kind_digest(const Term& term) {
  const Types types = (term.types & kNumber) != 0 ? term.types | kNumber : term.types;
  return mix(mix(static_cast<uint64_t>(term.kind), types), static_cast<uint64_t>(term.combiner));
}

uint64_t with_annotations(uint64_t digest, const Node& node) {
  for (const std::string_view key : {"title", "description"})
    if (const Json* text = node.written(key); text && text->is_string())
      digest = mix(digest, text->as_string());
  return digest;
}

}  // namespace

Keyword Term::operation() const {
  if (combiner == kNone) return kAllOf;
  return combiner == kType ? kAnyOf : combiner;
}

bool Term::is_kind_of(const Term& other) const {
  if (kind != other.kind) return false;
  if (kind == Kind::kMissing) return node->missing_ref == other.node->missing_ref;
  return kind != Kind::kTyped || (types & other.types) != 0;
}

uint64_t Term::signature() const {
  uint64_t marks = 0;
  for (const auto& [name, schema] : node->properties)
    if (const ValueSet* tag = schema->constant ? schema->constant : schema->enumeration;
        tag && tag->values().size() == 1)
      marks += mix(mix(0, name), tag->values()[0]->dump());
  if (const Json* title = node->written("title"); marks == 0 && title)
    marks = mix(0, title->dump());
  if (marks == 0 && !node->properties.empty()) marks = mix(0, node->properties.begin()->name);
  return mix(kind_digest(*this), marks);
}

std::string Term::describe() const {
  switch (kind) {
    case Kind::kAnything:
      return "any value";
    case Kind::kNothing:
      return "no value";
    case Kind::kTyped:
      return describe_types(types);
    case Kind::kEnum:
      return "an enum";
    case Kind::kConst:
      return "a const";
    case Kind::kNot:
      return "a not";
    case Kind::kIf:
      return "an if";
    case Kind::kMissing:
      return "a reference to " + quote(node->missing_ref);
    case Kind::kCombined:
      break;
  }
  if (combiner == kType) return describe_types(types);
  if (combiner != kNone)
    return (combiner == kOneOf ? "a " : "an ") + std::string(info_of(combiner).name);
  std::string text = node->ref ? "a reference" : "";
  for (const Term& part : parts_of(*node)) text += (text.empty() ? "" : " plus ") + part.describe();
  return text;
}

const Term& Terms::of(const Node& node) {
  std::vector<const Term**> chain;
  const Term* term = nullptr;
  for (const Node* next = &node; !term; next = next->only_ref()) {
    const auto [entry, is_new] = by_node_.try_emplace(next);
    if (is_new) chain.push_back(&entry->second);
    if (!is_new)  // It is null when references go round in a circle, which checks nothing.
      term = entry->second ? entry->second : &terms_.emplace_back(Term{next});
    else if (!next->only_ref())
      term = &make(*next);
  }
  for (const Term** link : chain) *link = term;
  return *term;
}

const Term& Terms::make(const Node& node) {
  if (node.never) return terms_.emplace_back(Term{&node, Kind::kNothing});
  std::vector<Term> parts = parts_of(node);
  if (node.ref || node.dynamic_ref || parts.size() > 1)
    return terms_.emplace_back(Term{&node, Kind::kCombined});
  return terms_.emplace_back(parts.empty() ? Term{&node} : std::move(parts[0]));
}

const std::vector<Term::Member>& Terms::members(const Term& combined) {
  std::vector<Term::Member>& members = combined.members;
  if (!members.empty()) return members;
  const Node& node = *combined.node;
  const auto add_part = [&](Term part) {
    part.is_part = true;
    members.push_back({&terms_.emplace_back(part), {}, kind_digest(part)});
  };
  if (combined.combiner == kNone) {
    for (const Term& part : parts_of(node)) add_part(part);
    for (const Node* target : {node.ref, node.dynamic_ref})
      if (target) members.push_back({&of(*target), {}, 0});
  } else if (combined.combiner == kType) {
    // "integer" beside "number" adds no values, but it is a member all the same.
    std::unordered_set<Types> seen;
    for (const Json& name : node.written("type")->as_array())
      if (const Types types = type_named(name.as_string()); seen.insert(types).second)
        add_part({&node, types != 0 ? Kind::kTyped : Kind::kAnything, types});
  } else {
    const auto& listed = combined.combiner == kAllOf   ? node.all_of
                         : combined.combiner == kAnyOf ? node.any_of
                                                       : node.one_of;
    std::unordered_set<uint64_t> seen;
    for (size_t i = 0; i < listed.size(); ++i) {
      const Node& member = *listed[i];
      const uint64_t digest = with_annotations(member.digest, member);
      if (seen.insert(mix(digest, member.resource->uri)).second)
        members.push_back({&of(member), {combined.combiner, {}, i}, digest});
    }
  }
  return members;
}

}  // namespace cadastre::json_schema
