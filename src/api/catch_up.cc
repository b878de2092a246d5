#include "api/catch_up.h"

#include <utility>

namespace cadastre::api {

void CatchUp::then(Waiter waiter) {
  std::unique_lock lock(mutex_);
  waiting_.push_back(std::move(waiter));
  const bool first = waiting_.size() == 1;
  lock.unlock();
  if (first && !thread_.submit([this] { serve_waiting(); })) serve_waiting();
}

void CatchUp::serve_waiting() {
  std::unique_lock lock(mutex_);
  std::vector<Waiter> waiters = std::exchange(waiting_, {});
  lock.unlock();
  const bool caught_up = store_.status().reachable && store_.catch_up().ok();
  for (Waiter& waiter : waiters) std::exchange(waiter, nullptr)(caught_up);
}

}  // namespace cadastre::api
