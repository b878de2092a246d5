#include "schema/finding_list.h"

#include <algorithm>
#include <utility>

namespace cadastre {
namespace {

constexpr std::string_view kMoreExist = " Further differences are not listed.";

}  // namespace

bool FindingList::admits(bool breaking) {
  Room& room = breaking ? breaking_ : harmless_;
  if (room.findings < kMostFindings && room.bytes < kMostBytes) return true;
  if (!std::exchange(room.closed, true)) findings_[room.last].message += kMoreExist;
  return false;
}

void FindingList::add(Finding finding) {
  Room& room = finding.breaking ? breaking_ : harmless_;
  ++room.findings;
  room.bytes += finding.message.size() + finding.fix.size();
  room.last = findings_.size();
  findings_.push_back(std::move(finding));
}

bool FindingList::is_cut_short(const Findings& findings) {
  return std::ranges::any_of(
      findings, [](const Finding& finding) { return finding.message.ends_with(kMoreExist); });
}

}  // namespace cadastre
