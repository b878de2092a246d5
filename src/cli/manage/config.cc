#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/manage/scope_settings.h"
#include "cli/output.h"

namespace cadastre::cli {
namespace {

Result<ExitStatus> describe_config(const Arguments& arguments) {
  return describe_setting(arguments, "/config");
}

Result<ExitStatus> update_config(const Arguments& arguments) {
  return update_settings(arguments, TRY(config_changes(arguments)), "");
}

Result<ExitStatus> delete_config(const Arguments& arguments) {
  return delete_setting(arguments, "/config");
}

}  // namespace

Command config_command() {
  const Options common = scope_options() + output_options() + connection_options();
  return {.name = "config",
          .summary = "Manage compatibility levels and other settings",
          .subcommands =
              {{.name = "describe",
                .summary = "Show the config in effect",
                .examples = {{"For a subject", "cadastre config describe --subject orders-value"}},
                .options = common,
                .run = describe_config},
               {.name = "update",
                .summary = "Change the settings given, and keep the rest",
                .examples = {{"For subjects with no config of their own",
                              "cadastre config update --compatibility full_transitive"}},
                .options = config_options() + common,
                .run = update_config},
               {.name = "delete",
                .summary = "Go back to the inherited config",
                .examples = {{"For a subject", "cadastre config delete --subject orders-value"}},
                .options = Options{{.name = "force",
                                    .help = "Has no effect: nothing is asked",
                                    .kind = Option::Kind::kFlag}} +
                           common,
                .run = delete_config}},
          .alias = "configuration"};
}

}  // namespace cadastre::cli
