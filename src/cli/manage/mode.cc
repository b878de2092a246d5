#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/manage/scope_settings.h"
#include "cli/output.h"

namespace cadastre::cli {
namespace {

Result<ExitStatus> describe_mode(const Arguments& arguments) {
  return describe_setting(arguments, "/mode");
}

Result<ExitStatus> update_mode(const Arguments& arguments) {
  return update_settings(arguments, Json::Object{}, arguments.text("mode"));
}

Result<ExitStatus> delete_mode(const Arguments& arguments) {
  return delete_setting(arguments, "/mode");
}

}  // namespace

Command mode_command() {
  const Options common = scope_options() + output_options() + connection_options();
  Option mode = mode_option();
  mode.required = true;
  return {.name = "mode",
          .summary = "Make schemas read-only, writable or open to import",
          .subcommands = {
              {.name = "describe",
               .summary = "Show the mode in effect",
               .examples = {{"For a context", "cadastre mode describe --context eu"}},
               .options = common,
               .run = describe_mode},
              {.name = "update",
               .summary = "Set the mode",
               .examples = {{"Freeze a subject",
                             "cadastre mode update readonly --subject orders-value"}},
               .positionals = {mode},
               .options = Options{force_import_option()} + common,
               .run = update_mode},
              {.name = "delete",
               .summary = "Go back to the inherited mode",
               .examples = {{"For a subject", "cadastre mode delete --subject orders-value"}},
               .options = common,
               .run = delete_mode},
          }};
}

}  // namespace cadastre::cli
