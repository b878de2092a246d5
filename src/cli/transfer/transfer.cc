#include <fmt/core.h>

#include "base/errors.h"
#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/files.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "cli/transfer/restore.h"
#include "cli/transfer/source_registry.h"

namespace cadastre::cli {
namespace {

Result<ExitStatus> export_registry(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kRegistry));
  print_note("Reading the registry");
  const Export copy = TRY(fetch_export(client));
  const std::string& path = arguments.text("file");
  TRY(replace_file(path, copy.lines));
  print_note(fmt::format("Exported {}{}. Verified that the copy is whole.",
                         count_of(copy.snapshot.size(), "record"),
                         path == "-" ? "" : " to " + path));
  return ExitStatus::kDone;
}

Result<ExitStatus> import_registry(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kRegistry));
  const std::string& path = arguments.text("file");
  const Result<Snapshot> snapshot = Snapshot::read(TRY(read_bytes(path)));
  if (!snapshot) return at_place("cannot import " + input_name(path), snapshot.error());
  print_note("Read " + count_of(snapshot->size(), "record"));
  return restore(client, arguments, *snapshot);
}

Result<ExitStatus> migrate(const Arguments& arguments) {
  const Client target = TRY(connect(arguments, Reach::kRegistry));
  const Client source = TRY(connect_to_source(arguments));
  // Reading the source can take minutes, so a wrong target should show first.
  TRY(check_can_restore(target));
  const SourceCopy copy = TRY(read_source_registry(source));
  print_note("Read " + count_of(copy.snapshot.size(), "record"));
  return restore(target, arguments, copy.snapshot, copy.warnings);
}

Options file_argument(std::string help) {
  return {{.name = "file", .value_name = "FILE", .help = std::move(help), .default_value = "-"}};
}

constexpr const char* kRestoreRules =
    "Ids and versions stay as they are. It only adds, can be run again, and ends by verifying. A "
    "conflict changes nothing, and gives exit status 1.";

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .summary = "Write a consistent copy of a running registry, as JSON Lines",
      .examples = {{"A backup", "cadastre export backup.jsonl"},
                   {"A compressed one", "cadastre export --registry staging | gzip > staging.gz"}},
      .positionals = file_argument("The file to replace, or - for standard output"),
      .options = connection_options(Reach::kRegistry),
      .run = export_registry};
}

Command import_command() {
  return {.name = "import",
          .summary = "Add an export to a registry",
          .description = kRestoreRules,
          .examples = {{"See what would happen", "cadastre import backup.jsonl --dry-run"},
                       {"From one server to another",
                        "cadastre export --url $OLD | cadastre import --url $NEW"}},
          .positionals = file_argument("The export, or - for standard input"),
          .options = restore_options() + connection_options(Reach::kRegistry),
          .run = import_registry};
}

Command migrate_command() {
  return {.name = "migrate",
          .summary = "Copy any Confluent-compatible registry into this one",
          .description = kRestoreRules,
          .examples = {{"List conflicts first",
                        "cadastre migrate --from http://confluent:8081 --dry-run"},
                       {"Copy", "cadastre migrate --from http://confluent:8081"}},
          .options = source_options() + restore_options() + connection_options(Reach::kRegistry),
          .run = migrate};
}

}  // namespace cadastre::cli
