#pragma once

#include <string>
#include <vector>

#include "registry/analyzer.h"
#include "registry/catalog.h"
#include "registry/state.h"

namespace cadastre::registry {

// What one request would do to one registry. A decision reads the catalog and adds changes; it
// touches no store, clock or lock, and what it leaves here is committed whole or not at all.
class Draft {
 public:
  Draft(Catalog catalog, SystemRecords system_records, Analyzer& analyzer, int64_t now_ms)
      : catalog_(std::move(catalog)),
        system_records_(std::move(system_records)),
        analyzer_(analyzer),
        now_ms_(now_ms) {}

  // With the changes so far. Calling it after add() invalidates what it gave before.
  const Catalog& catalog() {
    // A change that the catalog refuses fails the request when the writer stages it.
    for (; applied_ < changes_.size(); ++applied_) (void)catalog_.apply(changes_[applied_]);
    return catalog_;
  }
  // Without the changes so far.
  const SystemRecords& system_records() const { return system_records_; }
  Analyzer& analyzer() { return analyzer_; }
  int64_t now_ms() const { return now_ms_; }

  void add(Change change) { changes_.push_back(std::move(change)); }
  const std::vector<Change>& changes() const { return changes_; }

 private:
  Catalog catalog_;
  SystemRecords system_records_;
  Analyzer& analyzer_;
  int64_t now_ms_;
  std::vector<Change> changes_;
  size_t applied_ = 0;
};

}  // namespace cadastre::registry
