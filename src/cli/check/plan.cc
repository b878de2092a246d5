#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "base/try.h"
#include "cli/check/disk_files.h"
#include "cli/check/report.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/json_view.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "project/folder.h"
#include "project/references.h"

namespace cadastre::cli {
namespace {

using project::Folder;
using project::SchemaFile;

// A schema for each linked file, in that order.
Result<Json> request_for(const Folder& folder) {
  std::unordered_map<const SchemaFile*, const decltype(Folder::members)::value_type*> member_of;
  for (const auto& member : folder.members) member_of[TRY(folder.open(member.second))] = &member;

  Json::Array schemas;
  for (const SchemaFile* file : folder.workspace->linked()) {
    if (!member_of.contains(file)) continue;  // Whatever needs it fails below.
    Json::Array references;
    const std::vector<SchemaFile::Edge> edges = TRY(project::references_to_register(*file));
    for (const auto& [name, target] : edges) {
      if (!member_of.contains(target))
        return bad_input(fmt::format(
            "{} needs {}, which would not be registered: it is outside the folder, ignored, or "
            "of another format.",
            file->name, target->name));
      references.emplace_back(Json::Object{
          {"name", name}, {"subject", member_of[target]->first}, {"version", kLatestVersion}});
    }
    const auto& [subject, member] = *member_of[file];
    Json& schema = schemas.emplace_back(Json::Object{
        {"subject", subject}, {"schemaType", name_of(file->type)}, {"schema", file->text}});
    if (!references.empty()) schema.set("references", std::move(references));
    if (member.level) schema.set("level", name_of(*member.level));
  }
  Json request = Json::Object();
  request.set("schemas", std::move(schemas));
  return request;
}

Result<Json> send(const Arguments& arguments, std::string_view route, const std::string& body) {
  Result<Json> answer = request_json(TRY(connect(arguments)), Method::kPost, route, body);
  if (answer) return answer;
  if (lacks_route(answer.error()))
    return bad_input(
        fmt::format("the registry has no route {}; this needs a Cadastre server", route));
  if (answer.error().code != ErrorCode::kTooLarge) return answer;
  return bad_input(
      fmt::format("the folder goes to the server as one request of {} bytes, which is more than it "
                  "takes. Start the server with a higher --max-body-bytes, or split the folder.",
                  body.size()));
}

std::string dependants_line(const Json::Array& dependants) {
  constexpr size_t kMostShown = 10;
  std::vector<std::string> names;
  for (const Json& one : std::span(dependants).first(std::min(dependants.size(), kMostShown)))
    names.push_back(fmt::format("{} v{}", text_at(one, "subject"), integer_at(one, "version")));
  if (dependants.size() > kMostShown)
    names.push_back(fmt::format("and {} more", dependants.size() - kMostShown));
  return fmt::format("used by {}", fmt::join(names, ", "));
}

void print_step(const Arguments& arguments, const Json& step, const SchemaFile& file) {
  static const std::map<std::string, Style> kStyles = {
      {"new", Style::kGreen}, {"changed", Style::kYellow}, {"refused", Style::kRed}};
  const std::string action = text_at(step, "action");
  const std::string subject = text_at(step, "subject");
  const int64_t version = integer_at(step, "version");
  print_line(styled(kStyles.contains(action) ? kStyles.at(action) : Style::kDim,
                    fmt::format("{:<11}", harmless(action))) +
             harmless(fmt::format("{}{}  ({})", subject,
                                  version > 0 ? fmt::format(" v{}", version) : "", file.name)));

  const auto note = [](std::string_view text) {
    print_line(std::string(13, ' ') + harmless(text));
  };
  if (const int64_t latest = integer_at(step, "previousVersion"); 0 < version && version < latest)
    note(fmt::format("the file is an earlier version; the latest stays v{}", latest));
  if (const Json* level = step.find("level"))
    note(fmt::format("level {} -> {}", text_at(*level, "from"), text_at(*level, "to")));
  if (const Json* dependants = step.find("dependants"))
    note(dependants_line(elements(*dependants)));
  if (const Json* report = step.find("report"))
    print_findings(arguments, {file.name, file.text, version_that_failed(*report, subject)},
                   *report);
  if (const Json* error = step.find("error"))
    print_refusal(arguments, {file.name, file.text}, integer_at(*error, "line"),
                  text_at(*error, "message"));
}

Result<ExitStatus> plan_or_apply(const Arguments& arguments, bool apply) {
  const DiskFiles disk;
  const project::Path root = TRY(disk.locate_folder(arguments.text("folder")));
  const Folder folder = TRY(open_folder(disk, root, {}, Strictness::kNew));
  if (folder.members.empty()) return project::no_schemas_in(disk.name_of(root));
  TRY(folder.link_all());
  Json request = TRY(request_for(folder));
  if (apply && arguments.given("plan")) request.set("fingerprint", arguments.text("plan"));
  Json plan = TRY(send(arguments, apply ? "/cadastre/apply" : "/cadastre/plan", request.dump()));

  const std::vector<SchemaFile*>& files = folder.workspace->linked();
  if (elements(value_at(plan, "subjects")).size() != files.size())
    return bad_input("the server's answer is not a plan; is the URL a Cadastre server's?");
  std::map<std::string, size_t> counts;
  size_t at = 0;
  for (Json& step : plan.find("subjects")->as_array()) {
    const SchemaFile& file = *files[at++];
    ++counts[text_at(step, "action")];
    counts["level"] += step.find("level") ? 1 : 0;
    step.set("file", file.name);
    if (!wants_json(arguments)) print_step(arguments, step, file);
  }
  const ExitStatus status = counts["refused"] > 0 ? ExitStatus::kDifferent : ExitStatus::kDone;
  if (wants_json(arguments)) {
    print_json(plan);
    return status;
  }
  print_line(fmt::format("\n{} new, {} changed, {} unchanged, {} refused.", counts["new"],
                         counts["changed"], counts["unchanged"], counts["refused"]));
  if (counts["refused"] > 0)
    print_line(apply ? "Nothing was applied." : "Nothing can be applied until none is refused.");
  else if (counts["new"] + counts["changed"] + counts["level"] == 0)
    print_line("Nothing to do.");
  else
    print_line(apply ? "Applied."
                     : "To apply exactly this, run apply with --plan " +
                           harmless(text_at(plan, "fingerprint")));
  return status;
}

Options folder_argument() {
  return {{.name = "folder",
           .value_name = "PATH",
           .help = "A folder of .avsc, .proto and .json files",
           .required = true}};
}

}  // namespace

Command plan_command() {
  return {
      .name = "plan",
      .summary = "Show what registering a folder of schemas would do",
      .description = "Exit status: 0 it can be applied, 1 a schema is refused, 2 could not tell.",
      .examples = {{"See what is new, changed and refused", "cadastre plan schemas"}},
      .positionals = folder_argument(),
      .options = report_options() + connection_options(),
      .run = [](const Arguments& arguments) { return plan_or_apply(arguments, false); }};
}

Command apply_command() {
  const Options plan = {
      {.name = "plan",
       .value_name = "FINGERPRINT",
       .help = "Fail if the files or their subjects have changed since this plan"}};
  return {.name = "apply",
          .summary = "Register a folder of schemas: all of them, or none",
          .description = "Exit status: 0 applied, 1 a schema is refused, 2 could not do it.",
          .examples = {{"Register what is new or changed", "cadastre apply schemas"},
                       {"Only what was reviewed",
                        "cadastre apply schemas --plan 5f0c1e9a7b3d42c688a1f04e"}},
          .positionals = folder_argument(),
          .options = plan + report_options() + connection_options(),
          .run = [](const Arguments& arguments) { return plan_or_apply(arguments, true); }};
}

}  // namespace cadastre::cli
