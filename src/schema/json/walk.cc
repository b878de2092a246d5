#include "schema/json/walk.h"

#include <set>

namespace cadastre::json_schema {
namespace {

using enum Keyword;

// A cause is a courtesy, so the search for it is kept small.
constexpr size_t kMostCauses = 32;
constexpr size_t kMostVisitsForCause = 64;

// Applies the rules to pairs, breadth first and once each.
class Walker : public Observer {
 protected:
  Walker(Comparison& comparison, std::deque<Visit>& visits)
      : comparison_(comparison), visits_(visits), next_(visits.size()) {}

  void enqueue(const Visit& visit) {
    if (!seen_.emplace(visit.writer, visit.reader).second) return;
    visits_.push_back(visit);
    comparison_.hold(2 * sizeof visit);
  }

  bool step() {
    if (next_ == visits_.size() || comparison_.exhausted()) return false;
    current_ = &visits_[next_++];
    comparison_.apply_rules(*current_->writer, *current_->reader, *this);
    return true;
  }

  bool breaks(const Rule& rule) const { return rule.breaks(comparison_.options().lenient); }

  Comparison& comparison_;
  const Visit* current_ = nullptr;

 private:
  std::deque<Visit>& visits_;
  size_t next_;
  std::set<std::pair<const Term*, const Term*>> seen_;
};

// Finds the nearest breaking difference that does not blame another.
class CauseFinder final : public Walker {
 public:
  CauseFinder(Comparison& comparison, std::deque<Visit>& visits) : Walker(comparison, visits) {}

  std::optional<Remark> find(const Visit& start) {
    enqueue(start);
    for (size_t visited = 0; visited < kMostVisitsForCause && !cause_ && step();) ++visited;
    return cause_;
  }

 private:
  void differ(const Rule& rule, const Place& place) override {
    if (!cause_ && breaks(rule)) cause_ = {&rule, current_, place};
  }
  void descend(const Place& place, const Term& writer, const Term& reader) override {
    if (!comparison_.fits(writer, reader)) enqueue({&writer, &reader, current_, place});
  }
  void blame(const Place& place, const Term& writer, const Term& reader) override {
    cause_.reset();
    descend(place, writer, reader);
  }

  std::optional<Remark> cause_;
};

class Collector final : public Walker {
 public:
  Collector(Comparison& comparison, Walk& walk) : Walker(comparison, walk.visits), walk_(walk) {}

  void run(const Term& writer, const Term& reader) {
    descend({}, writer, reader);
    while (step())
      if (comparison_.options().harmless_too) compare_annotations();
  }

 private:
  void differ(const Rule& rule, const Place& place) override {
    if (!breaks(rule) && !comparison_.options().harmless_too) return;
    walk_.differences.push_back({{&rule, current_, place}});
    comparison_.hold(2 * sizeof(Difference));
  }

  void descend(const Place& place, const Term& writer, const Term& reader) override {
    const bool whole = !writer.is_part && !reader.is_part;
    const bool same = whole ? comparison_.same(writer.node, reader.node) : current_->within_same;
    if (!same || comparison_.options().harmless_too)
      enqueue({&writer, &reader, current_, place, same});
  }

  void blame(const Place& place, const Term& writer, const Term& reader) override {
    if (causes_++ >= kMostCauses) return;
    walk_.differences.back().cause =
        CauseFinder(comparison_, walk_.side_visits).find({&writer, &reader, current_, place});
  }

  void compare_annotations() {
    constexpr std::pair<Keyword, const Rule*> kAnnotations[] = {
        {kId, &rules::kIdChanged},
        {kTitle, &rules::kTitleChanged},
        {kDescription, &rules::kDescriptionChanged},
        {kDefault, &rules::kDefaultChanged}};
    if (current_->writer->is_part || current_->reader->is_part) return;
    for (const auto& [keyword, rule] : kAnnotations) {
      const Json* was = current_->writer->node->written(keyword);
      const Json* is = current_->reader->node->written(keyword);
      if (was && is ? *was != *is : was != is) differ(*rule, {keyword});
    }
  }

  Walk& walk_;
  size_t causes_ = 0;
};

}  // namespace

Walk walk(Comparison& comparison, const Node& writer, const Node& reader) {
  Walk result;
  Collector(comparison, result).run(comparison.terms().of(writer), comparison.terms().of(reader));
  return result;
}

}  // namespace cadastre::json_schema
