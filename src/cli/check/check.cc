#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <ranges>

#include "base/text.h"
#include "base/try.h"
#include "cli/check/git_files.h"
#include "cli/check/report.h"
#include "cli/commands.h"
#include "cli/manage/scope_settings.h"
#include "cli/output.h"
#include "cli/schema_input.h"
#include "cli/terminal.h"
#include "project/folder.h"
#include "schema/report.h"

namespace cadastre::cli {
namespace {

using namespace std::chrono_literals;
using project::Folder;
using project::Path;
using project::SchemaFile;

// Collects the findings of all the files, and prints them once nothing can fail any more.
class Checker {
 public:
  explicit Checker(const Arguments& arguments) : arguments_(arguments) {}

  // `history` is oldest first. All have been parsed.
  Result<void> judge(const SchemaFile& file, const std::vector<const SchemaFile*>& history,
                     Level level);
  Level level_for(std::optional<Level> declared) const {
    return parse_level(arguments_.text("level")).value_or(declared.value_or(Level::kBackward));
  }
  ExitStatus conclude() const;

 private:
  struct Failure {
    Judged judged;
    Findings findings;
  };

  Json combined_report() const;

  const Arguments& arguments_;
  std::vector<Failure> failures_;
  size_t compared_ = 0;
  size_t without_history_ = 0;
};

Result<void> Checker::judge(const SchemaFile& file, const std::vector<const SchemaFile*>& history,
                            Level level) {
  ++(history.empty() ? without_history_ : compared_);
  for (const SchemaFile* earlier : std::views::reverse(history)) {
    Result<Findings> findings =
        compare_at_level(*file.schema, *earlier->schema, level,
                         {.confluent_verdicts = arguments_.text("verdicts") == "confluent",
                          .examples = true,
                          .deadline = Deadline(10s),
                          .example_deadline = Deadline(2s)});
    if (!findings)
      return bad_input(fmt::format("comparing {} with {} takes too long. Simplify the schema.",
                                   file.name, earlier->name));
    const bool failed = !findings->empty();
    if (failed) failures_.push_back({{file.name, file.text, earlier->name}, *std::move(findings)});
    if (failed || !is_transitive(level)) break;
  }
  return {};
}

Json Checker::combined_report() const {
  Json combined = report_json({});
  combined.set("compatible", failures_.empty());
  for (const auto& [judged, findings] : failures_) {
    Json report = report_json(findings);
    for (Json& finding : report.find("findings")->as_array()) {
      finding.set("file", judged.file);
      finding.set("against", judged.against);
      combined.find("findings")->as_array().push_back(std::move(finding));
    }
  }
  return combined;
}

ExitStatus Checker::conclude() const {
  if (wants_json(arguments_)) {
    print_json(combined_report());
  } else {
    size_t count = 0;
    for (const auto& [judged, findings] : failures_) {
      print_findings(arguments_, judged, report_json(findings));
      count += findings.size();
    }
    print_verdict(failures_.empty(),
                  fmt::format(": {} compared{}, {}.", count_of(compared_, "schema"),
                              without_history_ > 0 ? fmt::format(", {} new", without_history_) : "",
                              count_of(count, "finding")));
  }
  return failures_.empty() ? ExitStatus::kDone : ExitStatus::kDifferent;
}

Result<ExitStatus> check_files(const Arguments& arguments, const DiskFiles& disk,
                               const std::vector<Path>& include_paths) {
  const std::vector<std::string>& names = arguments.list("paths");
  std::deque<project::Workspace> workspaces;
  std::vector<const SchemaFile*> history;
  for (const std::string& name : names) {
    const Path path = disk.locate(name);
    const SchemaType type = TRY(schema_type_argument(arguments, name));
    project::Search search{
        .roots = {{path.parent_path(), false}}, .type_of = [path, type](const Path& other) {
          return other.extension() == path.extension() ? type
                                                       : project::type_of_file(other.native());
        }};
    search.advice = "Mend the name, add the file, or give the folder that holds it with -I.";
    for (const Path& include_path : include_paths) search.roots.push_back({include_path});
    project::Workspace& workspace = workspaces.emplace_back(
        disk, std::move(search), &name == &names.back() ? Strictness::kNew : Strictness::kStored);
    SchemaFile* file = TRY(workspace.open(path, type));
    TRY(workspace.parse(*file));
    history.push_back(file);
  }
  const SchemaFile& newest = *history.back();
  history.pop_back();
  Checker checker(arguments);
  TRY(checker.judge(newest, history, checker.level_for(std::nullopt)));
  return checker.conclude();
}

// The subject's schemas in `past`, oldest first, as far back as `level` looks.
std::vector<const SchemaFile*> history_of(const std::string& subject,
                                          const std::vector<Folder>& past, Level level) {
  std::vector<const SchemaFile*> history;
  for (const Folder& folder : std::views::reverse(past)) {
    const auto member = folder.members.find(subject);
    if (member == folder.members.end()) continue;
    const Result<SchemaFile*> file = folder.parse(member->second);
    // No registry can have taken it, and the change that mends it must be able to pass.
    if (!file) print_note("Not compared: " + file.error().message);
    if (!file) continue;
    history.insert(history.begin(), *file);
    if (!is_transitive(level)) break;
  }
  return history;
}

Result<ExitStatus> check_folders(const Arguments& arguments, const DiskFiles& disk,
                                 const std::vector<Path>& include_paths) {
  if (arguments.given("type"))
    return bad_input(fmt::format("--type is for files; in a folder, give a file's type in {}",
                                 project::kManifestName));
  std::vector<Path> roots;
  for (const std::string& name : arguments.list("paths"))
    roots.push_back(TRY(disk.locate_folder(name)));
  const Path root = roots.empty() ? disk.locate(".") : roots.back();
  const Folder now = TRY(open_folder(disk, root, include_paths, Strictness::kNew));
  if (now.members.empty()) return project::no_schemas_in(disk.name_of(root));
  TRY(now.link_all());

  std::deque<GitFiles> commits;
  std::vector<Folder> past;
  for (const std::string& revision : arguments.list("against")) {
    commits.push_back(TRY(GitFiles::load(disk, root, revision)));
    past.push_back(TRY(open_folder(commits.back(), root, include_paths, Strictness::kStored)));
  }
  for (size_t at = 0; at + 1 < roots.size(); ++at)
    past.push_back(TRY(open_folder(disk, roots[at], include_paths, Strictness::kStored)));

  Checker checker(arguments);
  for (const auto& [subject, member] : now.members) {
    const SchemaFile& file = *TRY(now.parse(member));
    const Level level = checker.level_for(member.level);
    TRY(checker.judge(file, history_of(subject, past, level), level));
  }
  return checker.conclude();
}

Result<ExitStatus> check(const Arguments& arguments) {
  const DiskFiles disk;
  const std::vector<std::string>& names = arguments.list("paths");
  if (arguments.given("against") ? names.size() > 1 : names.size() < 2)
    return bad_input("give OLD... NEW, as files or as folders; or one folder with --against");
  std::vector<Path> include_paths;
  for (const std::string& name : arguments.list("include"))
    include_paths.push_back(TRY(disk.locate_folder(name)));
  const auto names_folder = [&](const std::string& name) { return is_folder(disk.locate(name)); };
  return arguments.given("against") || std::ranges::any_of(names, names_folder)
             ? check_folders(arguments, disk, include_paths)
             : check_files(arguments, disk, include_paths);
}

}  // namespace

Command check_command() {
  const Options options = {
      {.name = "against",
       .value_name = "GIT_REF",
       .help = "Take the old schemas from this commit; repeat it, oldest first, for several",
       .repeated = true},
      {.name = "level",
       .value_name = "LEVEL",
       .help = "The compatibility level; without it, the manifest's, or BACKWARD",
       .choices = level_names()},
      {.name = "verdicts",
       .value_name = "WHOSE",
       .help = "confluent allows the changes that break data but that Confluent allows",
       .default_value = "cadastre",
       .choices = {"cadastre", "confluent"}},
      {.name = "include",
       .value_name = "PATH",
       .help = "Another folder in which to look for imports and references",
       .letter = 'I',
       .repeated = true},
      schema_type_option()};
  return {.name = "check",
          .summary = "Check a schema change without a server",
          .description = "Exit status: 0 compatible, 1 incompatible, 2 could not tell.",
          .examples = {{"Two files", "cadastre check old/order.avsc order.avsc"},
                       {"Every earlier version, both ways",
                        "cadastre check --level FULL_TRANSITIVE v1.proto v2.proto v3.proto"},
                       {"A folder against its history, in a pull request",
                        "cadastre check schemas --against origin/main --output github"}},
          .positionals = {{.name = "paths",
                           .value_name = "PATH",
                           .help = "Files or folders, from the oldest to the new one",
                           .repeated = true}},
          .options = options + report_options(),
          .run = check};
}

}  // namespace cadastre::cli
