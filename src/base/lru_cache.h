#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace cadastre {

// A map that forgets its least recently used entries once their costs pass a budget. Safe to call
// from any thread.
template <typename Key, typename Value, typename Hash = std::hash<Key>>
class LruCache {
 public:
  explicit LruCache(size_t budget) : budget_(budget) {}

  std::optional<Value> find(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return std::nullopt;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  // The newest entry stays even if it alone is over the budget.
  void insert(const Key& key, Value value, size_t cost = 1) {
    std::list<Entry> evicted;  // Destroyed after the lock is released.
    const std::lock_guard lock(mutex_);
    if (const auto found = index_.find(key); found != index_.end()) evict(found->second, evicted);
    while (!entries_.empty() && spent_ + cost > budget_) evict(std::prev(entries_.end()), evicted);
    entries_.push_front({key, std::move(value), cost});
    index_.emplace(key, entries_.begin());
    spent_ += cost;
  }

 private:
  struct Entry {
    Key key;
    Value value;
    size_t cost;
  };
  using Iterator = typename std::list<Entry>::iterator;

  void evict(Iterator entry, std::list<Entry>& evicted) {
    spent_ -= entry->cost;
    index_.erase(entry->key);
    evicted.splice(evicted.end(), entries_, entry);
  }

  const size_t budget_;
  std::mutex mutex_;
  size_t spent_ = 0;
  std::list<Entry> entries_;
  std::unordered_map<Key, Iterator, Hash> index_;
};

}  // namespace cadastre
