#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/manage/deletion.h"
#include "cli/manage/scope_settings.h"
#include "cli/output.h"
#include "cli/schema_input.h"

namespace cadastre::cli {
namespace {

Result<ExitStatus> list_subjects(const Arguments& arguments) {
  const Client client = TRY(connect(arguments));
  const std::string& prefix = arguments.text("prefix");
  const std::vector<std::string> names = TRY(client.subjects(prefix, deleted_argument(arguments)));
  return print_column(arguments, "subject", Json::Array(names.begin(), names.end()));
}

Result<ExitStatus> describe_subject(const Arguments& arguments) {
  const Client client = TRY(connect(arguments));
  const std::vector<int> versions =
      TRY(client.versions(arguments.text("subject"), deleted_argument(arguments)));
  return print_column(arguments, "version", Json::Array(versions.begin(), versions.end()));
}

Result<ExitStatus> update_subject(const Arguments& arguments) {
  return update_settings(arguments, TRY(config_changes(arguments)), arguments.text("mode"));
}

Result<ExitStatus> delete_subject(const Arguments& arguments) {
  return delete_versions(arguments, arguments.text("subject"), std::nullopt);
}

}  // namespace

Command subject_command() {
  const Options subject = {subject_option(true)};
  const Options common = output_options() + connection_options();
  return {
      .name = "subject",
      .summary = "Manage subjects: the named histories of schemas",
      .subcommands = {
          {.name = "list",
           .summary = "List the subjects",
           .examples = {{"Those of one family", "cadastre subject list --prefix orders"}},
           .options = Options{{.name = "prefix",
                               .value_name = "TEXT",
                               .help = "Only names that start with this"},
                              all_option()} +
                      common,
           .run = list_subjects},
          {.name = "describe",
           .summary = "List a subject's versions",
           .examples = {{"Soft-deleted ones too", "cadastre subject describe orders-value --all"}},
           .positionals = subject,
           .options = Options{all_option()} + common,
           .run = describe_subject},
          {.name = "update",
           .summary = "Change a subject's config or mode",
           .examples = {{"Let old and new readers mix",
                         "cadastre subject update orders-value --compatibility=full"},
                        {"Freeze it", "cadastre subject update orders-value --mode readonly"}},
           .positionals = subject,
           .options = config_options() + Options{mode_option(), force_import_option()} + common,
           .run = update_subject},
          {.name = "delete",
           .summary = "Delete all of a subject's versions",
           .description = "After a soft delete, messages that use the schemas can still be read.",
           .examples = {{"Soft-delete it", "cadastre subject delete orders-value"},
                        {"Then erase it", "cadastre subject delete orders-value --permanent"}},
           .positionals = subject,
           .options = deletion_options() + common,
           .run = delete_subject},
      }};
}

}  // namespace cadastre::cli
