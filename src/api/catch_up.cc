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
  const Freshness freshness = catch_up();
  for (Waiter& waiter : waiters) std::exchange(waiter, nullptr)(freshness);
}

Freshness CatchUp::catch_up() {
  // The first try may time out just before the store is known to hang.
  for (int tries = 0; store_.status().reachable; ++tries) {
    if (tries == 2) return Freshness::kBehind;
    if (store_.catch_up()) return Freshness::kFresh;
  }
  return Freshness::kStoreDown;
}

}  // namespace cadastre::api
