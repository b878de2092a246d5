#pragma once

#include <chrono>

namespace cadastre {

// A time limit that is cheap enough to poll in an inner loop. For one thread; copy it to share it.
class Deadline {
 public:
  using Clock = std::chrono::steady_clock;

  // Never passes.
  Deadline() = default;
  explicit Deadline(Clock::duration allowed) : end_(Clock::now() + allowed) {}

  // Reads the clock on every 256th call, the first included. Once true, stays true.
  bool passed() const {
    if (!passed_ && calls_++ % 256 == 0) passed_ = Clock::now() >= end_;
    return passed_;
  }

  // Always reads the clock: for a loop whose steps are slow.
  bool passed_now() const { return passed_ = passed_ || Clock::now() >= end_; }

 private:
  Clock::time_point end_ = Clock::time_point::max();
  mutable unsigned calls_ = 0;
  mutable bool passed_ = false;
};

}  // namespace cadastre
