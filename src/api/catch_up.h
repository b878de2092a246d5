#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "base/worker_pool.h"
#include "store/store.h"

namespace cadastre::api {

// Whether this node has every write that was acknowledged before a request arrived.
enum class Freshness { kUnknown, kFresh, kBehind, kStoreDown };

// Lets all the requests that are waiting share one catch-up, begun after the last of them arrived.
class CatchUp {
 public:
  using Waiter = std::function<void(Freshness)>;

  explicit CatchUp(Store& store) : store_(store) {}

  // Safe to call from any thread. `waiter` is called on the catch-up's thread and must be quick.
  void then(Waiter waiter);

 private:
  void serve_waiting();
  Freshness catch_up();

  Store& store_;
  std::mutex mutex_;
  std::vector<Waiter> waiting_;
  WorkerPool thread_{1, SIZE_MAX};
};

}  // namespace cadastre::api
