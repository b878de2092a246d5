#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <functional>
#include <utility>
#include <vector>

namespace cadastre::json_schema {

// The largest relation between the nodes of two cyclic graphs that `judge` agrees with.
//
// A pair holds until it is shown not to. When one fails, the pairs that were judged while relying
// on it are judged again. So `judge` must be monotone: no pair may hold because another fails.
template <typename T>
class Fixpoint {
 public:
  explicit Fixpoint(std::function<bool(const T&, const T&)> judge) : judge_(std::move(judge)) {}

  // Called from within `judge`, a yes is provisional. From outside, every answer is final.
  bool holds(const T& a, const T& b) {
    const auto [entry, is_new] = ids_.try_emplace({&a, &b}, static_cast<Id>(pairs_.size()));
    const Id id = entry->second;
    if (is_new) {
      pairs_.push_back({&a, &b});
      if (depth_ < kDeepestRecursion)
        evaluate(id);
      else
        enqueue(id);
    }
    if (depth_ == 0) {
      settle();
    } else if (pairs_[id].holds) {
      reliances_.push_back({current_, pairs_[id].last_reliance});
      pairs_[id].last_reliance = static_cast<Id>(reliances_.size() - 1);
    }
    return pairs_[id].holds;
  }

  size_t bytes_held() const {
    return pairs_.size() * 2 * sizeof(Pair) + reliances_.size() * sizeof(Reliance);
  }

 private:
  using Id = uint32_t;
  static constexpr Id kNoId = UINT32_MAX;
  static constexpr int kDeepestRecursion = 200;

  struct Pair {
    const T* a;
    const T* b;
    Id last_reliance = kNoId;
    bool holds = true;
    bool queued = false;
  };
  // A link in the list of those that rely on a pair.
  struct Reliance {
    Id relier;
    Id previous;
  };

  void evaluate(Id id) {
    const Id outer = std::exchange(current_, id);
    ++depth_;
    const bool holds = judge_(*pairs_[id].a, *pairs_[id].b);
    --depth_;
    current_ = outer;
    if (holds) return;
    pairs_[id].holds = false;
    for (Id link = pairs_[id].last_reliance; link != kNoId; link = reliances_[link].previous)
      enqueue(reliances_[link].relier);
  }

  void enqueue(Id id) {
    if (!std::exchange(pairs_[id].queued, true)) queue_.push_back(id);
  }

  void settle() {
    while (!queue_.empty()) {
      const Id id = queue_.front();
      queue_.pop_front();
      pairs_[id].queued = false;
      if (pairs_[id].holds) evaluate(id);
    }
  }

  std::function<bool(const T&, const T&)> judge_;
  boost::unordered_flat_map<std::pair<const T*, const T*>, Id> ids_;
  std::vector<Pair> pairs_;
  std::vector<Reliance> reliances_;
  std::deque<Id> queue_;
  Id current_ = kNoId;
  int depth_ = 0;
};

}  // namespace cadastre::json_schema
