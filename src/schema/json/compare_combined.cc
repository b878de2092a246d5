// The rules for allOf, anyOf and oneOf, spelled out or implied.

#include <algorithm>
#include <unordered_map>

#include "schema/json/comparison.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;
using Member = Term::Member;
using Members = std::vector<Member>;

// Gives each member of the side that has fewer a partner of its own that it fits. Likely partners
// are tried first, so that two versions of one large union take linear time.
class Matching {
 public:
  Matching(const TermPair& pair, const Members& written, const Members& read)
      : pair_(pair),
        writers_seek_(written.size() <= read.size()),
        seekers_(writers_seek_ ? written : read),
        others_(writers_seek_ ? read : written),
        partner_(seekers_.size(), kNobody),
        guess_(seekers_.size(), kNobody),
        taken_by_(others_.size(), kNobody) {}

  void compare() {
    match_by([](const Member& member) { return member.digest; });
    if (matched_ < seekers_.size())
      match_by([](const Member& member) { return member.term->signature(); });
    for (size_t seeker = 0; seeker < seekers_.size(); ++seeker)
      if (partner_[seeker] == kNobody && !augment(seeker)) return report_unmatched(seeker);
    for (size_t seeker = 0; seeker < seekers_.size(); ++seeker) {
      const auto [written, read] = sides(seeker, partner_[seeker]);
      pair_.observer.descend(read.place, *written.term, *read.term);
    }
  }

 private:
  static constexpr size_t kNobody = SIZE_MAX;

  std::pair<const Member&, const Member&> sides(size_t seeker, size_t other) const {
    if (writers_seek_) return {seekers_[seeker], others_[other]};
    return {others_[other], seekers_[seeker]};
  }

  bool fit(size_t seeker, size_t other) const {
    const auto [written, read] = sides(seeker, other);
    return pair_.comparison.fits(*written.term, *read.term);
  }

  void match_by(uint64_t (*key_of)(const Member&)) {
    std::unordered_map<uint64_t, std::vector<size_t>> free;
    for (size_t other = others_.size(); other-- > 0;)
      if (taken_by_[other] == kNobody) free[key_of(others_[other])].push_back(other);
    for (size_t seeker = 0; seeker < seekers_.size(); ++seeker) {
      if (partner_[seeker] != kNobody) continue;
      const auto alike = free.find(key_of(seekers_[seeker]));
      if (alike == free.end() || alike->second.empty()) continue;
      const size_t other = alike->second.back();
      alike->second.pop_back();
      if (guess_[seeker] == kNobody) guess_[seeker] = other;
      if (!fit(seeker, other)) continue;
      partner_[seeker] = other;
      taken_by_[other] = seeker;
      ++matched_;
    }
  }

  // Starts after the last one found, since members tend to keep their order.
  size_t find_free(size_t seeker) {
    for (size_t tried = 0; tried < others_.size(); ++tried) {
      cursor_ = (cursor_ + 1) % others_.size();
      if (taken_by_[cursor_] == kNobody && fit(seeker, cursor_)) return cursor_;
    }
    return kNobody;
  }

  // Searches breadth first for seekers that can move aside to make room for `start`.
  bool augment(size_t start) {
    std::vector<size_t> queue{start};
    std::unordered_map<size_t, size_t> wanted_by;
    for (size_t next = 0; next < queue.size() && !pair_.done(); ++next) {
      size_t seeker = queue[next];
      if (size_t other = find_free(seeker); other != kNobody) {
        while (true) {
          taken_by_[other] = seeker;
          std::swap(partner_[seeker], other);
          if (other == kNobody) return true;
          seeker = wanted_by[other];
        }
      }
      for (size_t other = 0; other < others_.size(); ++other) {
        if (taken_by_[other] == kNobody || wanted_by.contains(other) || !fit(seeker, other))
          continue;
        wanted_by[other] = seeker;
        queue.push_back(taken_by_[other]);
      }
    }
    return false;
  }

  void report_unmatched(size_t seeker) {
    pair_.differ(rules::kSubschemasChanged);
    size_t other = guess_[seeker];
    if (other == kNobody && others_.size() == matched_ + 1)
      other = std::ranges::find(taken_by_, kNobody) - taken_by_.begin();
    if (other >= others_.size() || pair_.done()) return;
    const auto [written, read] = sides(seeker, other);
    pair_.observer.blame(read.place, *written.term, *read.term);
  }

  const TermPair& pair_;
  const bool writers_seek_;
  const Members& seekers_;
  const Members& others_;
  std::vector<size_t> partner_;
  std::vector<size_t> guess_;
  std::vector<size_t> taken_by_;
  size_t matched_ = 0;
  size_t cursor_ = kNobody;
};

void compare_members(const TermPair& pair) {
  const Members& written = pair.comparison.terms().members(pair.writer);
  const Members& read = pair.comparison.terms().members(pair.reader);
  const Keyword was = pair.writer.operation();
  const Keyword is = pair.reader.operation();
  if (was != is) {
    const bool allowed = is == kAnyOf || (written.size() == 1 && is == kOneOf) ||
                         (read.size() == 1 && (written.size() == 1 || was == kAllOf));
    pair.differ(allowed ? rules::kCombinedExtended : rules::kCombinedChanged);
    if (!allowed) return;
  }
  if (read.size() > written.size())
    pair.differ(is == kAllOf ? rules::kProductExtended : rules::kSumExtended);
  if (read.size() < written.size())
    pair.differ(was == kAllOf ? rules::kProductNarrowed : rules::kSumNarrowed);
  if (!pair.done()) Matching(pair, written, read).compare();
}

// One side is combined. Calls `found(member, writer, reader)`, until it says yes, for each member
// that could stand for the whole of that side.
bool any_stand_in(const TermPair& pair, const auto& found) {
  const bool of_reader = pair.reader.is_combined();
  const Term& combined = of_reader ? pair.reader : pair.writer;
  const Members& members = pair.comparison.terms().members(combined);
  if (members.size() > 1 && (combined.operation() == kAllOf) == of_reader) return false;
  return std::ranges::any_of(members, [&](const Member& member) {
    return of_reader ? found(member, pair.writer, *member.term)
                     : found(member, *member.term, pair.reader);
  });
}

}  // namespace

bool compare_combined(const TermPair& pair) {
  if (pair.writer.is_combined() && pair.reader.is_combined()) {
    compare_members(pair);
    return true;
  }
  const bool of_reader = pair.reader.is_combined();
  return any_stand_in(pair, [&](const Member& member, const Term& writer, const Term& reader) {
    if (!pair.comparison.fits(writer, reader)) return false;
    if ((of_reader ? pair.reader : pair.writer).members.size() > 1)
      pair.differ(of_reader ? rules::kSumExtended : rules::kProductNarrowed);
    pair.observer.descend(of_reader ? member.place : Place{}, writer, reader);
    return true;
  });
}

void blame_member(const TermPair& pair) {
  if (pair.writer.is_combined() == pair.reader.is_combined()) return;
  any_stand_in(pair, [&](const Member& member, const Term& writer, const Term& reader) {
    if (!writer.is_kind_of(reader)) return false;
    pair.observer.blame(pair.reader.is_combined() ? member.place : Place{}, writer, reader);
    return true;
  });
}

}  // namespace cadastre::json_schema
