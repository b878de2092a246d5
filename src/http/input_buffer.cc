#include "http/input_buffer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace cadastre::http {
namespace {

constexpr size_t kFirstCapacity = 4 << 10;
constexpr size_t kGrowthFactor = 4;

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
  if (capacity_ > Budget::kUncounted && size() <= kFirstCapacity) reallocate(kFirstCapacity);
  if (begin_ == end_) begin_ = end_ = 0;
}

void InputBuffer::erase(size_t offset, size_t count) {
  if (count == 0) return;
  std::memmove(data() + offset, data() + offset + count, size() - offset - count);
  end_ -= count;
}

void InputBuffer::clear() {
  share_.resize(0);
  std::free(storage_);
  storage_ = nullptr;
  capacity_ = begin_ = end_ = 0;
}

// Copies rather than calling realloc, which would leave a shrunk buffer inside a large mapping.
bool InputBuffer::reallocate(size_t capacity) {
  if (!share_.resize(capacity)) return false;
  char* storage = static_cast<char*>(std::malloc(capacity));
  if (storage == nullptr) {
    share_.resize(capacity_);
    return false;
  }
  const size_t kept = size();
  std::copy_n(data(), kept, storage);
  std::free(storage_);
  begin_ = 0;
  storage_ = storage;
  capacity_ = capacity;
  end_ = kept;
  return true;
}

}  // namespace cadastre::http
