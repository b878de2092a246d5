#pragma once

#include <mutex>
#include <optional>

#include "cadastre/result.h"

namespace cadastre::store {

// Whether a store answered when it was last asked, so that callers need not each wait to find out.
// Logs each change. Safe to call from any thread.
class Reachability {
 public:
  void record(const Result<void>& attempt);
  // kUnavailable with the cause while the store is out of reach.
  Result<void> check() const;

 private:
  mutable std::mutex mutex_;
  std::optional<Error> outage_;
};

}  // namespace cadastre::store
