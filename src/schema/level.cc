#include "schema/level.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/try.h"

namespace cadastre {
namespace {

struct Meaning {
  std::string_view name;
  bool backward;
  bool forward;
  bool transitive;
};

// In the order of Level.
constexpr Meaning kLevels[] = {
    {"NONE", false, false, false},
    {"BACKWARD", true, false, false},
    {"BACKWARD_TRANSITIVE", true, false, true},
    {"FORWARD", false, true, false},
    {"FORWARD_TRANSITIVE", false, true, true},
    {"FULL", true, true, false},
    {"FULL_TRANSITIVE", true, true, true},
};

const Meaning& meaning_of(Level level) { return kLevels[static_cast<int>(level)]; }

Finding type_changed(const Schema& candidate, const Schema& earlier, Direction direction) {
  return {.rule = kSchemaTypeChanged,
          .direction = direction,
          .path = "/",
          .message = fmt::format("The new schema is {} and the old one is {}.",
                                 name_of(candidate.type()), name_of(earlier.type())),
          .fix = "Keep the format, or register the new schema under another subject.",
          .line = 1,
          .why_no_example = "The two formats share no encoding."};
}

}  // namespace

std::string_view name_of(Level level) { return meaning_of(level).name; }

std::optional<Level> parse_level(std::string_view name) {
  for (const Meaning& meaning : kLevels)
    if (equals_ignoring_case(meaning.name, name)) return static_cast<Level>(&meaning - kLevels);
  return std::nullopt;
}

bool is_transitive(Level level) { return meaning_of(level).transitive; }

Result<Findings> compare_at_level(const Schema& candidate, const Schema& earlier, Level level,
                                  CompareOptions options) {
  const Meaning& meaning = meaning_of(level);
  Findings findings;
  if (level != Level::kNone && candidate.type() != earlier.type())
    return Findings{type_changed(candidate, earlier,
                                 meaning.backward ? Direction::kBackward : Direction::kForward)};
  if (meaning.forward) {
    options.direction = Direction::kForward;
    findings = TRY(earlier.compare_as_reader(candidate, options));
  }
  if (meaning.backward) {
    options.direction = Direction::kBackward;
    for (Finding& finding : TRY(candidate.compare_as_reader(earlier, options)))
      findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace cadastre
