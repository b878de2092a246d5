#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace cadastre {

// An ordered map whose copies cost nothing: a B+ tree that shares nodes between copies and clones
// only the path to a change. A copy may be read by any thread while the original is changed, as
// long as the changing thread keeps the latest copy alive. A change invalidates pointers and
// iterators into the changed map alone.
template <typename Key, typename Value, typename Less = std::less<>>
class PersistentMap {
  struct Node;

 public:
  using Item = std::pair<Key, Value>;

  class Iterator {
   public:
    const Item& operator*() const { return leaf_->items[index_]; }
    const Item* operator->() const { return &**this; }
    bool operator==(std::default_sentinel_t) const { return leaf_ == nullptr; }
    Iterator& operator++() {
      if (++index_ == leaf_->items.size()) *this = seek(root_, leaf_->items.back().first, true);
      return *this;
    }
    // An iterator is also the range from itself to the end of the map.
    Iterator begin() const { return *this; }
    std::default_sentinel_t end() const { return {}; }

   private:
    friend PersistentMap;
    const Node* root_ = nullptr;
    const Node* leaf_ = nullptr;
    size_t index_ = 0;
  };

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  Iterator begin() const { return at(root_.get(), root_ ? &first_leaf(*root_) : nullptr, 0); }
  std::default_sentinel_t end() const { return {}; }
  // From the first item whose key is not less than `key`.
  Iterator from(const auto& key) const { return seek(root_.get(), key, false); }

  const Value* find(const auto& key) const {
    const Iterator found = from(key);
    return found == end() || Less{}(key, found->first) ? nullptr : &found->second;
  }

  // These two give null if there is no such item.
  const Item* last() const { return root_ ? &last_item(*root_) : nullptr; }
  const Item* last_before(const auto& key) const {
    const Node* earlier = nullptr;
    for (const Node* node = root_.get(); node != nullptr;) {
      if (node->is_leaf()) {
        const size_t index = node->position(key);
        if (index > 0) return &node->items[index - 1];
        break;
      }
      const size_t index = node->child_index(key);
      if (index > 0) earlier = node->children[index - 1].second.get();
      node = node->children[index].second.get();
    }
    return earlier ? &last_item(*earlier) : nullptr;
  }

  // The value for changing, added if it is absent.
  Value& operator[](const Key& key) {
    if (!root_) root_ = std::make_shared<Node>();
    if (root_->full()) {
      auto parent = std::make_shared<Node>();
      parent->children.emplace_back(Key{}, std::move(root_));
      root_ = std::move(parent);
    }
    Node* node = &own(root_);
    while (!node->is_leaf()) {
      size_t index = node->child_index(key);
      if (node->children[index].second->full()) {
        split_child(*node, index);
        index = node->child_index(key);
      }
      node = &own(node->children[index].second);
    }
    auto item = node->items.begin() + node->position(key);
    if (item == node->items.end() || Less{}(key, item->first)) {
      item = node->items.emplace(item, key, Value{});
      ++size_;
    }
    return item->second;
  }

  void erase(const auto& key) {
    if (find(key) == nullptr) return;
    erase_below(own(root_), key);
    if (--size_ == 0) root_.reset();
  }

 private:
  static constexpr size_t kWidth = 24;

  // A binary search would wait for its cache lines one after the other.
  static void prefetch(const auto& entries) {
    constexpr size_t kCacheLine = 64;
    const std::span bytes = std::as_bytes(std::span(entries));
    for (size_t at = 0; at < bytes.size(); at += kCacheLine) __builtin_prefetch(&bytes[at]);
  }

  struct Node {
    std::vector<Item> items;
    // Each child with a lower bound of its keys; the first bound is not used.
    std::vector<std::pair<Key, std::shared_ptr<Node>>> children;

    bool is_leaf() const { return children.empty(); }
    bool full() const { return items.size() + children.size() == kWidth; }
    size_t position(const auto& key) const {
      prefetch(items);
      const auto before = [&](const Item& item) { return Less{}(item.first, key); };
      return std::partition_point(items.begin(), items.end(), before) - items.begin();
    }
    size_t child_index(const auto& key) const {
      prefetch(children);
      const auto reached = [&](const auto& child) { return !Less{}(key, child.first); };
      return std::partition_point(children.begin() + 1, children.end(), reached) -
             children.begin() - 1;
    }
  };

  static Iterator at(const Node* root, const Node* leaf, size_t index) {
    Iterator iterator;
    iterator.root_ = root;
    iterator.leaf_ = leaf;
    iterator.index_ = index;
    return iterator;
  }

  static Iterator seek(const Node* root, const auto& key, bool skip_equal) {
    if (root == nullptr) return {};
    const Node* node = root;
    const Node* later = nullptr;
    while (!node->is_leaf()) {
      const size_t index = node->child_index(key);
      if (index + 1 < node->children.size()) later = node->children[index + 1].second.get();
      node = node->children[index].second.get();
    }
    const size_t index = node->position(key) + (skip_equal ? 1 : 0);
    if (index < node->items.size()) return at(root, node, index);
    return at(root, later ? &first_leaf(*later) : nullptr, 0);
  }

  static const Node& first_leaf(const Node& node) {
    return node.is_leaf() ? node : first_leaf(*node.children.front().second);
  }

  static const Item& last_item(const Node& node) {
    return node.is_leaf() ? node.items.back() : last_item(*node.children.back().second);
  }

  static Node& own(std::shared_ptr<Node>& node) {
    if (node.use_count() > 1) node = std::make_shared<Node>(*node);
    return *node;
  }

  static void split_child(Node& parent, size_t index) {
    Node& left = own(parent.children[index].second);
    auto right = std::make_shared<Node>();
    const auto move_upper_half = [](auto& from, auto& to) {
      to.assign(std::make_move_iterator(from.begin() + kWidth / 2),
                std::make_move_iterator(from.end()));
      from.resize(kWidth / 2);
      from.shrink_to_fit();
      return to.front().first;
    };
    Key bound = left.is_leaf() ? move_upper_half(left.items, right->items)
                               : move_upper_half(left.children, right->children);
    parent.children.emplace(parent.children.begin() + index + 1, std::move(bound),
                            std::move(right));
  }

  // Nodes are not merged, only dropped once they are empty.
  static void erase_below(Node& node, const auto& key) {
    if (node.is_leaf()) {
      node.items.erase(node.items.begin() + node.position(key));
      return;
    }
    const auto child = node.children.begin() + node.child_index(key);
    Node& below = own(child->second);
    erase_below(below, key);
    if (below.items.empty() && below.children.empty()) node.children.erase(child);
  }

  std::shared_ptr<Node> root_;
  size_t size_ = 0;
};

}  // namespace cadastre
