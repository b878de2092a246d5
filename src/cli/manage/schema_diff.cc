#include <fmt/format.h>

#include <algorithm>

#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/files.h"
#include "cli/json_view.h"
#include "cli/manage/text_diff.h"
#include "cli/output.h"
#include "cli/schema_input.h"
#include "cli/terminal.h"
#include "client/shapes.h"
#include "schema/level.h"
#include "serde/schema_loader.h"

namespace cadastre::cli {
namespace {

struct Side {
  std::string label;
  int version = 0;  // Zero for a file.
  SchemaDefinition definition;
  SchemaPtr parsed;
};

Result<Side> version_side(const Client& client, const std::string& subject, int version) {
  const RegisteredSchemaPtr schema =
      TRY(client.schema_by_version(subject, version, Client::Deleted::kInclude));
  SchemaPtr parsed = TRY(serde::load_registered(client, *schema, subject));
  return Side{fmt::format("{} version {}", subject, schema->version), schema->version, *schema,
              std::move(parsed)};
}

Result<Side> new_side(const Client& client, const Arguments& arguments) {
  const std::string& subject = arguments.text("subject");
  if (!arguments.given("schema"))
    return version_side(client, subject, TRY(version_argument(arguments, "to")));
  if (arguments.given("to")) return bad_input("give --to or --schema, not both");
  const std::string& path = arguments.text("schema");
  const SchemaDefinition schema = TRY(read_schema_file(arguments, path));
  const Result<SchemaPtr> parsed = serde::load_schema(client, schema, subject);
  if (!parsed) return blame_schema_file(path, parsed.error());
  return Side{input_name(path), 0, schema, *parsed};
}

Result<int> old_version(const Client& client, const Arguments& arguments, const Side& after) {
  if (arguments.given("from")) return version_argument(arguments, "from");
  if (after.version == 0) return kLatestVersion;
  const std::vector<int> versions = TRY(client.versions(arguments.text("subject")));
  const auto later = std::ranges::lower_bound(versions, after.version);
  if (later != versions.begin()) return *std::prev(later);
  return bad_input(
      fmt::format("there is no version before {} to compare it with. Give --from or "
                  "--schema.",
                  after.label));
}

// Both sides are printed alike, so that a file's layout is no difference.
Result<std::string> comparable_text(const Side& side) {
  std::string text = readable_text(side.definition.type, side.parsed->text());
  for (auto& [name, value] : TRY(client::attachments_of(side.definition))) {
    value.sort_keys();
    text += fmt::format("\n{}: {}", name, indented(value));
  }
  return text;
}

// Every change once, and a second time if it breaks both directions.
Result<Findings> changes_between(const Schema& before, const Schema& after) {
  if (before.type() != after.type()) {
    Findings both(2, {.rule = kSchemaTypeChanged,
                      .message = fmt::format("The schema type changed from {} to {}.",
                                             name_of(before.type()), name_of(after.type()))});
    both.back().direction = Direction::kForward;
    return both;
  }
  Findings changes = TRY(after.compare_as_reader(before, {.harmless_too = true}));
  const Findings forward = TRY(before.compare_as_reader(after, {.direction = Direction::kForward}));
  changes.insert(changes.end(), forward.begin(), forward.end());
  return changes;
}

std::string_view direction_of(const Finding& change) {
  return change.direction == Direction::kBackward ? "backward" : "forward";
}

Json json_of(const Findings& changes, const std::vector<std::string>& lines) {
  Json::Array listed;
  for (const Finding& change : changes)
    listed.emplace_back(Json::Object{{"rule", change.rule},
                                     {"path", change.path},
                                     {"breaks", change.breaking ? direction_of(change) : Json()},
                                     {"message", change.message}});
  return Json::Object{{"different", !lines.empty() || !changes.empty()},
                      {"changes", std::move(listed)},
                      {"diff", fmt::format("{}", fmt::join(lines, "\n"))}};
}

void print_diff_line(const std::string& line) {
  const std::string text = harmless_lines(line);
  const Style style = line[0] == '+' ? Style::kGreen : line[0] == '-' ? Style::kRed : Style::kCyan;
  print_line(line[0] == ' ' ? text : styled(style, text));
}

void print_changes(const Findings& changes) {
  const auto section = [&](std::string_view title, bool breaking, Direction direction) {
    std::string listed;
    for (const Finding& change : changes)
      if (change.breaking == breaking && change.direction == direction)
        listed += "  " + harmless(change.message) + "\n";
    if (!listed.empty()) print("\n" + styled(Style::kBold, title) + "\n" + listed);
  };
  section("Breaks new readers of old data (backward):", true, Direction::kBackward);
  section("Breaks old readers of new data (forward):", true, Direction::kForward);
  section("Harmless to new readers:", false, Direction::kBackward);
}

Result<ExitStatus> diff(const Arguments& arguments) {
  const Client client = TRY(connect(arguments));
  Side after = TRY(new_side(client, arguments));
  const int version = TRY(old_version(client, arguments, after));
  const Side before = TRY(version_side(client, arguments.text("subject"), version));
  if (after.version == 0) {  // Registering the file would carry these over.
    if (after.definition.metadata.empty()) after.definition.metadata = before.definition.metadata;
    if (after.definition.rule_set.empty()) after.definition.rule_set = before.definition.rule_set;
  }

  const Findings changes = TRY(changes_between(*before.parsed, *after.parsed));
  const std::string old_text = TRY(comparable_text(before));
  const std::string new_text = TRY(comparable_text(after));
  const std::vector<std::string> lines = unified_diff(old_text, new_text);
  const bool different = !lines.empty() || !changes.empty();
  if (wants_json(arguments)) {
    print_json(json_of(changes, lines));
  } else if (different) {
    print_line(styled(Style::kBold, "--- " + harmless(before.label)));
    print_line(styled(Style::kBold, "+++ " + harmless(after.label)));
    std::ranges::for_each(lines, print_diff_line);
    print_changes(changes);
  } else {
    print_line(harmless(fmt::format("{} and {} are the same.", before.label, after.label)));
  }
  return different ? ExitStatus::kDifferent : ExitStatus::kDone;
}

}  // namespace

Command schema_diff_command() {
  return {.name = "diff",
          .summary = "Show what changed between two versions, or a version and a file",
          .description = "Exit status: 0 the same, 1 different, 2 could not tell.",
          .examples = {{"The last change", "cadastre schema diff --subject orders-value"},
                       {"Any two", "cadastre schema diff --subject orders-value --from 1 --to 4"},
                       {"What a file would change",
                        "cadastre schema diff --subject orders-value --schema order.avsc"}},
          .options = Options{subject_option(true),
                             {.name = "from",
                              .value_name = "VERSION",
                              .help = "The old version; without it, the one before the new side"},
                             {.name = "to",
                              .value_name = "VERSION",
                              .help = "The new version",
                              .default_value = "latest"}} +
                     schema_file_options() + output_options() + connection_options(),
          .run = diff};
}

}  // namespace cadastre::cli
