#include "store/reachability.h"

#include <spdlog/spdlog.h>

namespace cadastre::store {

void Reachability::record(const Result<void>& attempt) {
  const std::lock_guard lock(mutex_);
  if (attempt) {
    if (outage_) spdlog::info("The store answers again.");
    outage_.reset();
    return;
  }
  if (!outage_) spdlog::error("{}", attempt.error().message);
  outage_ = Error{ErrorCode::kUnavailable, attempt.error().message};
}

Result<void> Reachability::check() const {
  const std::lock_guard lock(mutex_);
  if (outage_) return *outage_;
  return {};
}

}  // namespace cadastre::store
