#pragma once

#include <atomic>
#include <cstddef>

namespace cadastre::http {

// Memory that all of a server's connections share.
class Budget {
 public:
  // One connection's part, which it gives back when it ends.
  class Share {
   public:
    explicit Share(Budget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { resize(0); }

    // False, and no change, if the others leave no room. One that is alone may pass the limit.
    bool resize(size_t bytes) {
      const size_t cost = bytes > kUncounted ? bytes : 0;
      return cost == held_ || change_to(cost);
    }

   private:
    bool change_to(size_t cost);

    Budget& budget_;
    size_t held_ = 0;
  };

  static constexpr size_t kUncounted = 16 << 10;

  explicit Budget(size_t limit) : limit_(limit) {}

  size_t used() const { return used_; }

 private:
  const size_t limit_;
  std::atomic<size_t> used_ = 0;
};

// Apart, so that slow senders cannot stop large answers, nor slow readers large requests.
struct Budgets {
  Budget requests;
  Budget answers;
};

}  // namespace cadastre::http
