#include "http/budget.h"

#include <utility>

namespace cadastre::http {

bool Budget::Share::change_to(size_t cost) {
  const size_t others = budget_.used_.fetch_add(cost) - held_;
  const bool allowed = cost < held_ || others == 0 || others + cost <= budget_.limit_;
  budget_.used_ -= allowed ? std::exchange(held_, cost) : cost;
  return allowed;
}

}  // namespace cadastre::http
