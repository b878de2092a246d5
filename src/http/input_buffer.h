#pragma once

#include <cstddef>
#include <span>

#include "http/budget.h"

namespace cadastre::http {

// The bytes that a connection has received and not yet answered.
class InputBuffer {
 public:
  explicit InputBuffer(Budget& budget) : share_(budget) {}
  InputBuffer(const InputBuffer&) = delete;
  InputBuffer& operator=(const InputBuffer&) = delete;
  ~InputBuffer() { clear(); }

  char* data() const { return storage_ + begin_; }
  size_t size() const { return end_ - begin_; }

  // Room for more bytes, or none if the budget is spent. May move data(). The buffer grows only
  // when it is full, and not past `expected_size` where that is known (not 0).
  std::span<char> prepare(size_t expected_size);
  void commit(size_t count) { end_ += count; }
  // Drops bytes from the front, and gives a large buffer back once little is left in it.
  void consume(size_t count);
  void erase(size_t offset, size_t count);
  void clear();

 private:
  bool reallocate(size_t capacity);

  Budget::Share share_;
  char* storage_ = nullptr;
  size_t capacity_ = 0;
  size_t begin_ = 0;
  size_t end_ = 0;
};

}  // namespace cadastre::http
