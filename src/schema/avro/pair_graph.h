#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "cadastre/result.h"
#include "schema/avro/defaults.h"
#include "schema/avro/model.h"
#include "schema/finding.h"

namespace cadastre::avro {

enum class Rule : uint8_t {
  kNone,
  // Avro's own verdict.
  kNameMismatch,
  kFixedSizeMismatch,
  kMissingEnumSymbols,
  kMissingDefault,
  kMissingEnumFieldDefault,
  kTypeMismatch,
  kMissingUnionBranch,
  kAmbiguousAlias,
  // Changes that it allows, though they break data.
  kDecimalScaleChanged,
  kDecimalPrecisionLowered,
  kTimeTypeChanged,
  kUnusableDefault,
  // Changes that break nothing.
  kFieldAdded,
  kFieldRemoved,
  kFieldRenamed,
  kFieldsReordered,
  kTypePromoted,
  kTypeRenamed,
  kLogicalTypeChanged,
  kSymbolsChanged,
  kUnionChanged,
  kDefaultChanged,
  kDocChanged,
  kPropertiesChanged,
};

inline bool fails_in_avro(Rule rule) { return rule > Rule::kNone && rule <= Rule::kAmbiguousAlias; }
inline bool is_breaking(Rule rule) { return rule > Rule::kNone && rule <= Rule::kUnusableDefault; }

struct Pair;

// A difference within a pair, or else the way to a pair inside it.
struct Link {
  Rule rule = Rule::kNone;
  // Of the field, branch or symbol concerned; -1 if none is.
  int reader_index = -1;
  int writer_index = -1;
  Pair* inner = nullptr;
};

// A reader's type and the writer's type that it meets.
struct Pair {
  const Type* reader = nullptr;
  const Type* writer = nullptr;
  std::vector<Link> links;
  // The link that makes Avro's verdict negative, or -1. Following causes always ends at a rule.
  int cause = -1;
  bool reported = false;
  std::vector<std::pair<Pair*, int>> dependants;

  bool failed() const { return cause >= 0; }
  // One working branch is enough here. The links are the branches tried, the best first.
  bool is_choice() const { return reader->kind == Kind::kUnion && writer->kind != Kind::kUnion; }
};

// The way from the root to a difference, whose rule is in the last hop.
struct Hop {
  const Pair* pair;
  Link link;
};
using Trail = std::span<const Hop>;

// Every pair of types that reading can meet, each examined once. A pair counts as compatible until
// a failure spreads to it, which settles recursive types without recursion.
class PairGraph {
 public:
  explicit PairGraph(const CompareOptions& options) : options_(options) {}

  Result<Pair*> build(const Type& reader, const Type& writer);

 private:
  void examine(Pair& pair);
  void examine_named(Pair& pair);
  void examine_field(Pair& pair, int reader_index);
  void examine_logical_types(Pair& pair);
  void examine_union(Pair& pair);
  void note_annotations(Pair& pair, const Annotated& reader, const Annotated& writer, Link at);
  void note_field_list(Pair& pair);
  void try_branches(Pair& choice);
  void add(Pair& pair, Link link);
  void descend(Pair& pair, const Type& reader, const Type& writer, Link link);
  void fail(Pair& pair, int cause);
  Pair& pair_of(const Type& reader, const Type& writer);

  const CompareOptions& options_;
  std::unordered_map<std::pair<const Type*, const Type*>, Pair, PairHash> pairs_;
  std::unordered_map<const Pair*, std::vector<int>> candidates_;
  // Roughly: pairs can be as many as the product of the two schemas' types.
  size_t bytes_held_ = 0;
  std::vector<Pair*> unexamined_;
  std::vector<std::pair<Pair*, int>> broken_links_;
  DefaultChecker loose_{DefaultChecker::Fit::kLoose, DefaultChecker::kStepsForSchema};
  DefaultChecker exact_{DefaultChecker::Fit::kExact, DefaultChecker::kStepsForSchema};
};

}  // namespace cadastre::avro
