#pragma once

#include <cstddef>

#include "schema/finding.h"

namespace cadastre {

// The findings of one comparison, up to a number and a size: each may quote much of the schemas.
// Breaking and harmless ones have their own room, so a full list never changes a verdict.
class FindingList {
 public:
  static constexpr size_t kMostFindings = 1000;
  static constexpr size_t kMostBytes = size_t{1} << 20;

  // Ask before wording a finding. After a no, the last one of its kind says that more exist.
  bool admits(bool breaking);
  void add(Finding finding);
  Findings take() { return std::move(findings_); }

  static bool is_cut_short(const Findings& findings);

 private:
  struct Room {
    size_t findings = 0;
    size_t bytes = 0;
    size_t last = 0;
    bool closed = false;
  };

  Findings findings_;
  Room breaking_;
  Room harmless_;
};

}  // namespace cadastre
