#include <fmt/core.h>

#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/output.h"

namespace cadastre::cli {
namespace {

Result<ExitStatus> list_contexts(const Arguments& arguments) {
  const std::vector<std::string> names = TRY(TRY(connect(arguments, Reach::kRegistry)).contexts());
  return print_column(arguments, "context", Json::Array(names.begin(), names.end()));
}

Result<ExitStatus> delete_context(const Arguments& arguments) {
  const std::string& name = arguments.text("name");
  TRY(TRY(connect(arguments, Reach::kRegistry)).delete_context(name));
  return print_outcome(arguments, fmt::format("Deleted context {}.", quote(name)),
                       {{"context", name}});
}

}  // namespace

Command context_command() {
  const Options common = output_options() + connection_options(Reach::kRegistry);
  return {
      .name = "context",
      .summary = "Manage a registry's contexts",
      .description =
          "A context is a group of subjects with ids of its own. It comes into being with its "
          "first schema; other commands work in it when given --context.",
      .subcommands = {
          {.name = "list",
           .summary = "List the contexts",
           .examples = {{"In one registry", "cadastre context list --registry staging"}},
           .options = common,
           .run = list_contexts},
          {.name = "delete",
           .summary = "Delete a context that holds no schemas",
           .examples = {{"After deleting its subjects for good", "cadastre context delete eu"}},
           .positionals =
               {{.name = "name", .value_name = "NAME", .help = "The context", .required = true}},
           .options = common,
           .run = delete_context},
      }};
}

}  // namespace cadastre::cli
