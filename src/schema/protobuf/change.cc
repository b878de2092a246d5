#include "schema/protobuf/change.h"

#include <fmt/core.h>

#include "schema/protobuf/rules.h"

namespace cadastre::proto {

Finding finding_of(const Rule& rule, const Change& change, const CompareOptions& options) {
  const bool backward = options.direction == Direction::kBackward;
  const auto fill = [&](std::string_view text) {
    return fmt::format(fmt::runtime(text), fmt::arg("name", change.name),
                       fmt::arg("reader", backward ? "new" : "old"),
                       fmt::arg("writer", backward ? "old" : "new"), fmt::arg("read", change.read),
                       fmt::arg("written", change.written),
                       fmt::arg("new", backward ? change.read : change.written),
                       fmt::arg("old", backward ? change.written : change.read));
  };
  return {.rule = rule.name,
          .breaking = rule.verdict != Verdict::kHarmless,
          .direction = options.direction,
          .path = change.path,
          .message = fmt::format("At '{}', {}", change.path, fill(rule.message)),
          .fix = fill(backward || rule.forward_fix.empty() ? rule.fix : rule.forward_fix),
          .line = change.line,
          .why_no_example = std::string(options.examples ? rule.why_no_example : "")};
}

}  // namespace cadastre::proto
