#include "schema/avro/pair_graph.h"

#include <algorithm>

#include "schema/avro/equality.h"
#include "schema/avro/matching.h"
#include "schema/schema.h"

namespace cadastre::avro {

Result<Pair*> PairGraph::build(const Type& reader, const Type& writer) {
  Pair& root = pair_of(reader, writer);
  while (!unexamined_.empty() || !broken_links_.empty()) {
    if (options_.deadline.passed()) return comparison_timed_out();
    if (bytes_held_ > kMostComparisonBytes) return comparison_too_large();
    if (broken_links_.empty()) {
      Pair& pair = *unexamined_.back();
      unexamined_.pop_back();
      examine(pair);
      continue;
    }
    const auto [pair, link] = broken_links_.back();
    broken_links_.pop_back();
    if (pair->is_choice())
      try_branches(*pair);
    else
      fail(*pair, link);
  }
  if (loose_.gave_up() || exact_.gave_up()) return comparison_too_large();
  return &root;
}

Pair& PairGraph::pair_of(const Type& reader, const Type& writer) {
  const auto [entry, is_new] = pairs_.try_emplace({&reader, &writer}, Pair{&reader, &writer});
  if (is_new) {
    unexamined_.push_back(&entry->second);
    bytes_held_ += 2 * sizeof(Pair);
  }
  return entry->second;
}

void PairGraph::fail(Pair& pair, int cause) {
  if (pair.failed()) return;
  pair.cause = cause;
  broken_links_.insert(broken_links_.end(), pair.dependants.begin(), pair.dependants.end());
}

void PairGraph::add(Pair& pair, Link link) {
  if (!is_breaking(link.rule) && !options_.harmless_too) return;
  pair.links.push_back(link);
  bytes_held_ += 2 * sizeof(Link);
  if (fails_in_avro(link.rule)) fail(pair, static_cast<int>(pair.links.size()) - 1);
}

void PairGraph::descend(Pair& pair, const Type& reader, const Type& writer, Link link) {
  if (&reader == &writer) return;
  link.inner = &pair_of(reader, writer);
  (link.inner->failed() ? broken_links_ : link.inner->dependants)
      .emplace_back(&pair, static_cast<int>(pair.links.size()));
  pair.links.push_back(link);
  bytes_held_ += 3 * sizeof(Link);
}

void PairGraph::examine(Pair& pair) {
  const Type& reader = *pair.reader;
  const Type& writer = *pair.writer;
  if (writer.kind == Kind::kUnion) return examine_union(pair);
  if (pair.is_choice()) return try_branches(pair);
  if (reader.kind != writer.kind) {
    add(pair, {promotes(writer.kind, reader.kind) ? Rule::kTypePromoted : Rule::kTypeMismatch});
    if (pair.failed()) return;
  }
  if (reader.is_named()) examine_named(pair);
  if (reader.element) descend(pair, *reader.element, *writer.element, {});
  if (reader.logical != writer.logical)
    examine_logical_types(pair);
  else
    note_annotations(pair, reader, writer, {});
}

void PairGraph::examine_union(Pair& pair) {
  const Type& reader = *pair.reader;
  const Type& writer = *pair.writer;
  for (int i = 0; const Type* branch : writer.branches) {
    const int position = i++;
    // Most unions hold bare primitives, which need no pair of their own.
    const int same = branch->document ? -1 : reader.index.find(branch->label());
    if (reader.kind == Kind::kUnion && same >= 0 && reader.branches[same] == branch) continue;
    descend(pair, reader, *branch, {.writer_index = position});
  }
  if (options_.harmless_too &&
      !std::ranges::equal(reader.branches, writer.branches, {}, &Type::label, &Type::label) &&
      reader.branches.size() >= writer.branches.size())
    add(pair, {Rule::kUnionChanged});
}

// Tries one more branch each time it is called: many may share a short name, and the best one
// nearly always works.
void PairGraph::try_branches(Pair& choice) {
  const Type& reader = *choice.reader;
  const size_t tried = choice.links.size();
  int branch = -1;
  if (tried == 0) {
    branch = best_branch(reader, *choice.writer);
  } else {
    std::vector<int>& candidates = candidates_[&choice];
    if (tried == 1) {
      candidates = candidate_branches(reader, *choice.writer);
      bytes_held_ += candidates.capacity() * sizeof(int);
    }
    if (tried < candidates.size()) branch = candidates[tried];
  }
  if (branch >= 0 && reader.branches[branch] == choice.writer)
    choice.links.clear();
  else if (branch >= 0)
    descend(choice, *reader.branches[branch], *choice.writer, {.reader_index = branch});
  else if (tried > 0)
    fail(choice, 0);
  else
    add(choice, {Rule::kMissingUnionBranch});
}

void PairGraph::examine_named(Pair& pair) {
  const Type& reader = *pair.reader;
  const Type& writer = *pair.writer;
  if (reader.full_name != writer.full_name)
    add(pair, {names_match(reader, writer) ? Rule::kTypeRenamed : Rule::kNameMismatch});
  if (reader.size != writer.size) add(pair, {Rule::kFixedSizeMismatch});
  if (reader.symbols != writer.symbols) {
    const auto lost = std::ranges::find_if(
        writer.symbols, [&](const std::string& symbol) { return reader.index.find(symbol) < 0; });
    if (lost == writer.symbols.end() || reader.default_symbol)
      add(pair, {Rule::kSymbolsChanged});
    else
      add(pair, {Rule::kMissingEnumSymbols, -1, static_cast<int>(lost - writer.symbols.begin())});
  }
  if (reader.default_symbol != writer.default_symbol) add(pair, {Rule::kDefaultChanged});
  for (size_t i = 0; i < reader.fields.size(); ++i) examine_field(pair, static_cast<int>(i));
  if (options_.harmless_too) note_field_list(pair);
}

void PairGraph::examine_field(Pair& pair, int reader_index) {
  const Field& field = pair.reader->fields[reader_index];
  const FieldMatch match = match_field(field, *pair.writer);
  const auto at = [&](Rule rule) { return Link{rule, reader_index, match.position}; };
  if (match.rival >= 0) return add(pair, at(Rule::kAmbiguousAlias));
  if (match.position < 0) {
    if (!field.default_value)
      return add(pair, at(field.type->default_symbol ? Rule::kMissingEnumFieldDefault
                                                     : Rule::kMissingDefault));
    const bool unusable = !options_.confluent_verdicts &&
                          !exact_.fits(*field.type, *field.default_value) &&
                          loose_.fits(*field.type, *field.default_value);
    return add(pair, at(unusable ? Rule::kUnusableDefault : Rule::kFieldAdded));
  }
  const Field& written = pair.writer->fields[match.position];
  descend(pair, *field.type, *written.type, at(Rule::kNone));
  if (!options_.harmless_too) return;
  if (field.name != written.name) add(pair, at(Rule::kFieldRenamed));
  if (field.default_value != written.default_value) add(pair, at(Rule::kDefaultChanged));
  if (field.order != written.order && same_props(field, written))
    add(pair, at(Rule::kPropertiesChanged));
  note_annotations(pair, field, written, at(Rule::kNone));
}

void PairGraph::examine_logical_types(Pair& pair) {
  const Logical& reader = pair.reader->logical;
  const Logical& writer = pair.writer->logical;
  Rule rule = Rule::kLogicalTypeChanged;
  if (reader.nanoseconds_per_unit != 0 && writer.nanoseconds_per_unit != 0)
    rule = Rule::kTimeTypeChanged;
  else if (reader.family != Logical::Family::kDecimal || writer.family != reader.family)
    rule = Rule::kLogicalTypeChanged;
  else if (reader.scale != writer.scale)
    rule = Rule::kDecimalScaleChanged;
  else if (reader.precision < writer.precision)
    rule = Rule::kDecimalPrecisionLowered;
  add(pair, {options_.confluent_verdicts ? Rule::kLogicalTypeChanged : rule});
}

void PairGraph::note_annotations(Pair& pair, const Annotated& reader, const Annotated& writer,
                                 Link at) {
  if (!options_.harmless_too) return;
  if (reader.doc != writer.doc) add(pair, {Rule::kDocChanged, at.reader_index, at.writer_index});
  if (!same_props(reader, writer) || !same_aliases(reader, writer))
    add(pair, {Rule::kPropertiesChanged, at.reader_index, at.writer_index});
}

void PairGraph::note_field_list(Pair& pair) {
  std::vector<int> read;
  for (const Field& field : pair.reader->fields)
    if (const int position = match_field(field, *pair.writer).position; position >= 0)
      read.push_back(position);
  if (!std::ranges::is_sorted(read)) add(pair, {Rule::kFieldsReordered});
  std::ranges::sort(read);
  for (int i = 0; i < std::ssize(pair.writer->fields); ++i)
    if (!std::ranges::binary_search(read, i)) add(pair, {Rule::kFieldRemoved, -1, i});
}

}  // namespace cadastre::avro
