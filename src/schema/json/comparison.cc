#include "schema/json/comparison.h"

#include "schema/json/fixpoint.h"
#include "schema/schema.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;
using Kind = Term::Kind;

class Verdict final : public Observer {
 public:
  explicit Verdict(Comparison& comparison) : comparison_(comparison) {}
  void differ(const Rule& rule, const Place&) override {
    broken_ = broken_ || rule.breaks(comparison_.options().lenient);
  }
  void descend(const Place&, const Term& writer, const Term& reader) override {
    broken_ = broken_ || !comparison_.fits(writer, reader);
  }
  bool done() const override { return broken_; }

 private:
  Comparison& comparison_;
  bool broken_ = false;
};

struct BoundKeyword {
  Keyword keyword;
  Types applies_to;
  const rules::BoundRules& rules;
};

constexpr BoundKeyword kBounds[] = {{kMaxLength, kString, rules::kMaxLength},
                                    {kMinLength, kString, rules::kMinLength},
                                    {kMaximum, kNumber, rules::kMaximum},
                                    {kMinimum, kNumber, rules::kMinimum},
                                    {kExclusiveMaximum, kNumber, rules::kExclusiveMaximum},
                                    {kExclusiveMinimum, kNumber, rules::kExclusiveMinimum},
                                    {kMultipleOf, kNumber, rules::kMultipleOf},
                                    {kMaxItems, kArray, rules::kMaxItems},
                                    {kMinItems, kArray, rules::kMinItems},
                                    {kMaxContains, kArray, rules::kMaxContains},
                                    {kMinContains, kArray, rules::kMinContains},
                                    {kMaxProperties, kObject, rules::kMaxProperties},
                                    {kMinProperties, kObject, rules::kMinProperties}};

// Draft 4 says "exclusive" with a flag on the bound. When the bound itself has moved, that is the
// whole difference.
bool only_flags_moved_bound(const Node& writer, const Node& reader, const Bound& exclusive) {
  const Json* written = reader.written(exclusive.keyword);
  if (!written || !written->is_bool()) return false;
  const Bound* was = writer.bound(exclusive.is_upper() ? kMaximum : kMinimum);
  return was && was->value != exclusive.value;
}

const Rule* judge_bound(const Bound* was, const Bound* is, const rules::BoundRules& family) {
  if (!was) return is ? &family.added : nullptr;
  if (!is) return &family.removed;
  if (was->value == is->value) return nullptr;
  if (is->admits(was->value)) return &family.looser;
  if (is->keyword == kMultipleOf && !was->admits(is->value)) return &rules::kMultipleOfChanged;
  return &family.tighter;
}

void compare_bounds(const TermPair& pair) {
  const Node& writer = *pair.writer.node;
  const Node& reader = *pair.reader.node;
  if (writer.bounds.empty() && reader.bounds.empty()) return;
  for (const auto& [keyword, applies_to, family] : kBounds) {
    if ((pair.reader.types & applies_to) == 0) continue;
    const Bound* is = reader.bound(keyword);
    if (is && is->is_exclusive() && only_flags_moved_bound(writer, reader, *is)) continue;
    if (const Rule* rule = judge_bound(writer.bound(keyword), is, family))
      pair.differ(*rule, {keyword});
  }
}

void compare_patterns(const TermPair& pair) {
  const Pattern* was = pair.writer.node->pattern;
  const Pattern* is = pair.reader.node->pattern;
  if (was && is ? was->text() == is->text() : was == is) return;
  pair.differ(!was ? rules::kPatternAdded
              : is ? rules::kPatternChanged
                   : rules::kPatternRemoved,
              {kPattern});
}

void compare_typed(const TermPair& pair) {
  const Types types = pair.reader.types;
  if (types != pair.writer.types)
    pair.differ(types == kNumber ? rules::kTypeExtended : rules::kTypeNarrowed);
  compare_bounds(pair);
  if (types == kString) compare_patterns(pair);
  if (types == kObject) compare_objects(pair);
  if (types == kArray) compare_arrays(pair);
}

void compare_values(const TermPair& pair, Keyword keyword, const ValueSet& was,
                    const ValueSet& is) {
  const bool kept = is.includes(was);
  const bool gained = !was.includes(is);
  if (!kept)
    pair.differ(gained ? rules::kEnumChanged : rules::kEnumNarrowed, {keyword});
  else if (gained)
    pair.differ(rules::kEnumExtended, {keyword});
}

void compare_negations(const TermPair& pair) {
  const Node* was = pair.writer.node->negated;
  const Node* is = pair.reader.node->negated;
  if (pair.comparison.same(was, is)) return;
  const bool excludes_less = pair.comparison.fits(pair.term(*is), pair.term(*was));
  pair.differ(excludes_less ? rules::kNotNarrowed : rules::kNotExtended, {kNot});
}

bool holds_connect_bytes(const Term& term) {
  const Json* type = term.node->written("connect.type");
  return type && *type == Json("bytes");
}

void compare_kinds(const TermPair& pair) {
  if (pair.writer.kind == Kind::kNothing || pair.reader.kind == Kind::kAnything)
    return pair.differ(rules::kTypeExtended);
  if (holds_connect_bytes(pair.writer) && holds_connect_bytes(pair.reader)) return;
  pair.differ(rules::kTypeChanged);
  if (!pair.done()) blame_member(pair);
}

}  // namespace

Comparison::Comparison(const CompareOptions& options) : options_(options) {
  fits_ = std::make_unique<Fixpoint<Term>>([this](const Term& writer, const Term& reader) {
    Verdict verdict(*this);
    apply_rules(writer, reader, verdict);
    return !verdict.done();
  });
  same_ = std::make_unique<Fixpoint<Node>>([this](const Node& a, const Node& b) {
    return std::ranges::equal(a.children, b.children,
                              [this](const Node* x, const Node* y) { return same(x, y); });
  });
}

Comparison::~Comparison() = default;

bool Comparison::exhausted() const { return options_.deadline.passed() || out_of_memory(); }

bool Comparison::out_of_memory() const {
  return bytes_held_ + fits_->bytes_held() + same_->bytes_held() > kMostComparisonBytes;
}

bool Comparison::fits(const Term& writer, const Term& reader) {
  return exhausted() || fits_->holds(writer, reader);
}

bool Comparison::same(const Node* a, const Node* b) {
  if (!a || !b || a == b) return a == b;
  if (a->digest != b->digest) return false;
  return (a->children.empty() && b->children.empty()) || exhausted() || same_->holds(*a, *b);
}

void Comparison::apply_rules(const Term& writer, const Term& reader, Observer& observer) {
  const TermPair pair{*this, observer, writer, reader};
  if ((writer.is_combined() || reader.is_combined()) && compare_combined(pair)) return;
  if (!writer.is_kind_of(reader)) return compare_kinds(pair);
  const Node& was = *writer.node;
  const Node& is = *reader.node;
  if (reader.kind == Kind::kTyped) compare_typed(pair);
  if (reader.kind == Kind::kEnum) compare_values(pair, kEnum, *was.enumeration, *is.enumeration);
  if (reader.kind == Kind::kConst) compare_values(pair, kConst, *was.constant, *is.constant);
  if (reader.kind == Kind::kNot) compare_negations(pair);
}

}  // namespace cadastre::json_schema
