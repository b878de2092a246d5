#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace cadastre::proto {

// Finds the items of a vector, which must outlive it, by name or by number. Of items with the same
// key it finds the first.
template <typename Item, typename Key>
class Index {
 public:
  template <typename Member>
  Index(const std::vector<Item>& items, Member key) {
    entries_.reserve(items.size());
    for (const Item& item : items) entries_.emplace_back(item.*key, &item);
    std::sort(entries_.begin(), entries_.end());
  }

  const Item* find(Key key) const {
    const auto found = std::lower_bound(entries_.begin(), entries_.end(), Entry{key, nullptr});
    return found != entries_.end() && found->first == key ? found->second : nullptr;
  }

 private:
  using Entry = std::pair<Key, const Item*>;
  std::vector<Entry> entries_;
};

template <typename Item>
Index<Item, std::string_view> by_name(const std::vector<Item>& items) {
  return {items, &Item::name};
}

template <typename Item>
Index<Item, int> by_number(const std::vector<Item>& items) {
  return {items, &Item::number};
}

}  // namespace cadastre::proto
