#include "http/input_buffer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace cadastre::http {
namespace {

constexpr size_t kFirstCapacity = 4 << 10;
constexpr size_t kSmallCapacity = 16 << 10;
constexpr size_t kGrowthFactor = 4;

size_t cost_of(size_t capacity) { return capacity > kSmallCapacity ? capacity : 0; }

}  // namespace

std::span<char> InputBuffer::prepare(size_t expected_size) {
  if (size() == capacity_) {
    size_t capacity = std::max(kFirstCapacity, capacity_ * kGrowthFactor);
    if (expected_size > size()) capacity = std::min(capacity, expected_size);
    if (!reallocate(capacity)) return {};
  } else if (begin_ != 0) {
    std::memmove(storage_, data(), size());
    end_ -= begin_;
    begin_ = 0;
  }
  return {storage_ + end_, capacity_ - end_};
}

void InputBuffer::consume(size_t count) {
  begin_ += count;
  if (capacity_ > kSmallCapacity && size() <= kFirstCapacity) reallocate(kFirstCapacity);
  if (begin_ == end_) begin_ = end_ = 0;
}

void InputBuffer::erase(size_t offset, size_t count) {
  if (count == 0) return;
  std::memmove(data() + offset, data() + offset + count, size() - offset - count);
  end_ -= count;
}

void InputBuffer::clear() {
  budget_.used -= cost_of(capacity_);
  std::free(storage_);
  storage_ = nullptr;
  capacity_ = begin_ = end_ = 0;
}

// Copies rather than calling realloc, which would leave a shrunk buffer inside a large mapping.
bool InputBuffer::reallocate(size_t capacity) {
  const size_t cost = cost_of(capacity);
  const size_t used_by_others = budget_.used.fetch_add(cost) - cost_of(capacity_);
  // A request that is alone may pass the budget: the limit on one body governs it.
  const bool allowed = cost == 0 || used_by_others == 0 || used_by_others + cost <= budget_.limit;
  char* storage = allowed ? static_cast<char*>(std::malloc(capacity)) : nullptr;
  if (storage == nullptr) {
    budget_.used -= cost;
    return false;
  }
  const size_t kept = size();
  std::copy_n(data(), kept, storage);
  clear();
  storage_ = storage;
  capacity_ = capacity;
  end_ = kept;
  return true;
}

}  // namespace cadastre::http
