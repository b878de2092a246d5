#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/text.h"
#include "cadastre/result.h"

namespace cadastre::client {

// A bounded cache of values that are slow to get. Safe to call from any thread. A hit takes only a
// shared lock, so it cannot reorder a list: it marks its entry, and eviction spares a marked entry
// once.
template <typename Value>
class FetchCache {
 public:
  using Clock = std::chrono::steady_clock;
  using Ptr = std::shared_ptr<const Value>;
  using Cost = size_t (*)(std::string_view key, const Value& value);

  // Without `cost`, the budget counts entries.
  explicit FetchCache(size_t budget, Cost cost = nullptr,
                      std::optional<Clock::duration> lifetime = std::nullopt)
      : budget_(budget), cost_(cost), lifetime_(lifetime) {}

  // Of the threads that miss one key together, one calls `fetch` and all get its result. An error
  // is not kept. `fetch` must not ask this cache for the same key.
  template <typename Fetch>
  Result<Ptr> get(std::string_view key, const Fetch& fetch) {
    {
      const std::shared_lock lock(mutex_);
      if (Ptr value = find(key)) return value;
    }
    return fetch_once(std::string(key), fetch);
  }

  // A fetch that is under way is not kept either.
  void clear() {
    const std::lock_guard lock(mutex_);
    entries_.clear();
    oldest_first_.clear();
    flights_.clear();
    spent_ = 0;
    ++generation_;
  }

 private:
  struct Entry {
    Ptr value;
    size_t cost = 0;
    Clock::time_point fetched;
    mutable std::atomic<bool> used = false;
  };

  Ptr find(std::string_view key) const {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    const Entry& entry = found->second;
    if (lifetime_ && Clock::now() - entry.fetched >= *lifetime_) return nullptr;
    if (!entry.used.load(std::memory_order_relaxed))
      entry.used.store(true, std::memory_order_relaxed);
    return entry.value;
  }

  Result<Ptr> fetch_once(const std::string& key, const std::function<Result<Ptr>()>& fetch) {
    std::unique_lock lock(mutex_);
    if (Ptr value = find(key)) return value;
    if (const auto found = flights_.find(key); found != flights_.end()) {
      const std::shared_future<Result<Ptr>> flight = found->second;
      lock.unlock();
      return flight.get();
    }
    std::packaged_task<Result<Ptr>()> task(fetch);
    const std::shared_future<Result<Ptr>> flight = task.get_future().share();
    flights_.emplace(key, flight);
    const size_t generation = generation_;
    lock.unlock();
    task();
    lock.lock();
    if (generation == generation_) {
      flights_.erase(key);
      if (flight.get()) insert(key, *flight.get());
    }
    return flight.get();
  }

  // The newest entry stays even if it alone is over the budget.
  void insert(const std::string& key, Ptr value) {
    const size_t cost = cost_ ? cost_(key, *value) : 1;
    if (!entries_.contains(key)) make_room(cost);
    const auto [place, added] = entries_.try_emplace(key);
    if (added) oldest_first_.push_back(place->first);
    Entry& entry = place->second;
    spent_ += cost - entry.cost;
    entry.value = std::move(value);
    entry.cost = cost;
    entry.fetched = Clock::now();
  }

  void make_room(size_t cost) {
    while (!oldest_first_.empty() && spent_ + cost > budget_) {
      const auto oldest = entries_.find(oldest_first_.front());
      oldest_first_.pop_front();
      if (oldest->second.used.exchange(false, std::memory_order_relaxed)) {
        oldest_first_.push_back(oldest->first);
      } else {
        spent_ -= oldest->second.cost;
        entries_.erase(oldest);
      }
    }
  }

  const size_t budget_;
  const Cost cost_;
  const std::optional<Clock::duration> lifetime_;
  std::shared_mutex mutex_;
  std::unordered_map<std::string, Entry, StringHash, std::equal_to<>> entries_;
  std::deque<std::string_view> oldest_first_;  // Views of the keys of entries_.
  std::unordered_map<std::string, std::shared_future<Result<Ptr>>> flights_;
  size_t spent_ = 0;
  size_t generation_ = 0;
};

}  // namespace cadastre::client
