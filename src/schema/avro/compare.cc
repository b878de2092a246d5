#include "schema/avro/compare.h"

#include <unordered_set>
#include <utility>

#include "base/try.h"
#include "schema/avro/examples.h"
#include "schema/avro/pair_graph.h"
#include "schema/avro/wording.h"
#include "schema/finding_list.h"
#include "schema/schema.h"

namespace cadastre::avro {
namespace {

// Walks the pairs in the reader's order and turns their differences into findings.
class Reporter {
 public:
  Reporter(const Document& new_document, std::string_view new_source, const CompareOptions& options)
      : new_document_(new_document), new_source_(new_source), options_(options) {}

  Result<Findings> report(Pair& root) {
    enter(root);
    while (!trail_.empty()) {
      if (options_.deadline.passed()) return comparison_timed_out();
      const Pair& pair = *trail_.back().pair;
      if (next_links_.back() == pair.links.size()) {
        passed_over_.erase(&pair);
        trail_.pop_back();
        next_links_.pop_back();
        continue;
      }
      const Link link = trail_.back().link = pair.links[next_links_.back()++];
      if (link.inner)
        enter(*link.inner);
      else
        add_finding();
    }
    return findings_.take();
  }

 private:
  void enter(Pair& pair) {
    const bool same_named_kind = pair.reader->is_named() && pair.reader->kind == pair.writer->kind;
    if (same_named_kind && std::exchange(pair.reported, true)) return;
    const bool from_union = !trail_.empty() && trail_.back().pair->writer->kind == Kind::kUnion;
    trail_.push_back({&pair, {}});
    if (pair.failed()) passed_over_.insert(&pair);
    next_links_.push_back(0);
    if (!pair.is_choice()) return;
    if (pair.failed()) {
      add_missing_branch();
      next_links_.back() = pair.links.size();
      return;
    }
    if (options_.harmless_too && !from_union) {
      trail_.back().link = {Rule::kUnionChanged};
      add_finding();
    }
    if (!pair.links.empty()) next_links_.back() = pair.links.size() - 1;
  }

  void add_finding() {
    if (findings_.admits(is_breaking(trail_.back().link.rule)))
      locate_and_add(word_finding(trail_, options_.direction));
  }

  // Avro blames the union when the matching branch is there but has changed; say what changed.
  void add_missing_branch() {
    const size_t depth = trail_.size();
    if (!extend_to_cause()) return;
    if (findings_.admits(true)) add_missing_branch_at(depth);
    for (; trail_.size() > depth; trail_.pop_back()) passed_over_.erase(trail_.back().pair);
  }

  void add_missing_branch_at(size_t depth) {
    std::vector<Hop> to_union(trail_.begin(), trail_.begin() + static_cast<ptrdiff_t>(depth));
    to_union.back().link = {Rule::kMissingUnionBranch};
    Finding finding = word_finding(to_union, options_.direction);
    if (trail_.size() > depth) {
      Finding cause = word_finding(trail_, options_.direction);
      finding.message.pop_back();
      finding.message += ": t" + cause.message.substr(1);
      finding.fix = std::move(cause.fix);
    }
    locate_and_add(std::move(finding));
  }

  // Extends the trail from a failed choice to a broken rule. False if the only ways lead back into
  // the trail: a recursive type is not blamed a second time for containing itself.
  bool extend_to_cause() {
    std::vector<size_t> tried = {0};
    while (true) {
      const Pair& pair = *trail_.back().pair;
      if (tried.back() == (pair.is_choice() ? 1 : pair.links.size())) {
        tried.pop_back();
        if (tried.empty()) return false;
        trail_.pop_back();
        continue;
      }
      const Link link = pair.links[(pair.cause + tried.back()++) % pair.links.size()];
      trail_.back().link = link;
      if (fails_in_avro(link.rule)) return true;
      if (!link.inner || !link.inner->failed() || !passed_over_.insert(link.inner).second) continue;
      trail_.push_back({link.inner, {}});
      tried.push_back(0);
    }
  }

  void locate_and_add(Finding finding) {
    if (!positions_) positions_.emplace(new_source_);
    finding.line = positions_->of_token(nearest_token()).line;
    if (options_.examples && finding.breaking) examples_.illustrate(trail_, finding);
    findings_.add(std::move(finding));
  }

  // The innermost place on the trail that is in the new schema's own text.
  uint32_t nearest_token() const {
    const bool new_reads = options_.direction == Direction::kBackward;
    for (auto hop = trail_.rbegin(); hop != trail_.rend(); ++hop) {
      const Type& type = new_reads ? *hop->pair->reader : *hop->pair->writer;
      const int index = new_reads ? hop->link.reader_index : hop->link.writer_index;
      const bool only_used_here =
          type.is_named() && hop->pair->reader->kind != hop->pair->writer->kind;
      if (type.document != &new_document_ || only_used_here) continue;
      if (type.kind != Kind::kRecord || index < 0) return type.token;
      return hop->link.inner ? type.fields[index].type_token : type.fields[index].token;
    }
    return 1;
  }

  const Document& new_document_;
  const std::string_view new_source_;
  const CompareOptions& options_;
  std::optional<JsonPositions> positions_;
  ExampleMaker examples_{options_.example_deadline};
  std::vector<Hop> trail_;
  std::vector<size_t> next_links_;
  // Failed pairs that are on the trail, or that fail only through one that was.
  std::unordered_set<const Pair*> passed_over_;
  FindingList findings_;
};

}  // namespace

Result<Findings> compare(const Document& reader, const Document& writer,
                         std::string_view new_source, const CompareOptions& options) {
  PairGraph graph(options);
  Pair* root = TRY(graph.build(*reader.root, *writer.root));
  const Document& new_document = options.direction == Direction::kBackward ? reader : writer;
  return Reporter(new_document, new_source, options).report(*root);
}

}  // namespace cadastre::avro
