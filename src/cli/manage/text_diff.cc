#include "cli/manage/text_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <dtl/dtl.hpp>

#include "base/text.h"

namespace cadastre::cli {

std::vector<std::string> unified_diff(std::string_view before, std::string_view after) {
  constexpr size_t kContextLines = 3;
  dtl::Diff<std::string_view> diff(split(before, '\n'), split(after, '\n'));
  diff.compose();
  auto script = diff.getSes().getSequence();
  // Within a run of changes, people expect the old lines before the new.
  const auto is = [](int type) {
    return [type](const auto& step) { return step.second.type == type; };
  };
  for (auto run = script.begin(); run != script.end();) {
    const auto end = std::find_if(run, script.end(), is(dtl::SES_COMMON));
    std::stable_partition(run, end, is(dtl::SES_DELETE));
    run = std::find_if_not(end, script.end(), is(dtl::SES_COMMON));
  }

  std::vector<bool> shown(script.size());
  for (size_t at = 0; at < script.size(); ++at)
    if (script[at].second.type != dtl::SES_COMMON)
      std::fill(shown.begin() + at - std::min(at, kContextLines),
                shown.begin() + std::min(at + kContextLines + 1, script.size()), true);

  std::vector<std::string> lines;
  size_t old_line = 1, new_line = 1;
  for (size_t at = 0; at < script.size();) {
    const bool is_hunk = shown[at];
    const size_t heading = lines.size(), old_start = old_line, new_start = new_line;
    if (is_hunk) lines.emplace_back();
    for (; at < script.size() && shown[at] == is_hunk; ++at) {
      const bool added = script[at].second.type == dtl::SES_ADD;
      const bool removed = script[at].second.type == dtl::SES_DELETE;
      old_line += added ? 0 : 1;
      new_line += removed ? 0 : 1;
      if (is_hunk)
        lines.push_back((added ? '+' : removed ? '-' : ' ') + std::string(script[at].first));
    }
    if (is_hunk)
      lines[heading] = fmt::format("@@ -{},{} +{},{} @@", old_start, old_line - old_start,
                                   new_start, new_line - new_start);
  }
  return lines;
}

}  // namespace cadastre::cli
