#include <fmt/core.h>

#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/json_view.h"
#include "cli/manage/deletion.h"
#include "cli/output.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

std::string path_of(const Arguments& arguments) {
  return "/registries/" + url_escape(arguments.text("name"));
}

Result<ExitStatus> list_registries(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  const Json names = TRY(request_json(client, Method::kGet, "/registries"));
  return print_column(arguments, "registry", elements(names));
}

Result<ExitStatus> create_registry(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  const std::string& name = arguments.text("name");
  TRY(client.request(Method::kPost, "/registries", Json(Json::Object{{"name", name}}).dump()));
  return print_outcome(arguments,
                       fmt::format("Created registry {}. Its URL is the server's with {} added.",
                                   quote(name), path_of(arguments)),
                       {{"name", name}});
}

Result<ExitStatus> describe_registry(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  return print_object(arguments, TRY(request_json(client, Method::kGet, path_of(arguments))));
}

Result<ExitStatus> delete_registry(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  const std::string& name = arguments.text("name");
  if (!arguments.flag("force")) {
    const Json registry = TRY(request_json(client, Method::kGet, path_of(arguments)));
    TRY(confirm(fmt::format("delete registry {} and its {} for good", quote(name),
                            count_of(integer_at(registry, "versions"), "version")),
                name));
  }
  TRY(client.request(Method::kDelete, path_of(arguments) + "?force=true"));
  return print_outcome(arguments, fmt::format("Deleted registry {}.", quote(name)),
                       {{"name", name}});
}

}  // namespace

Command registry_command() {
  const Options name = {
      {.name = "name", .value_name = "NAME", .help = "The registry", .required = true}};
  const Options common = output_options() + connection_options(Reach::kServer);
  return {
      .name = "registry",
      .summary = "Manage a server's registries",
      .description = "Registries share nothing: each has its own subjects, ids and settings.",
      .subcommands = {
          {.name = "list",
           .summary = "List the registries",
           .examples = {{"On one server", "cadastre registry list --url https://sr.example.com"}},
           .options = common,
           .run = list_registries},
          {.name = "create",
           .summary = "Create an empty registry",
           .examples = {{"One for a test environment", "cadastre registry create staging"}},
           .positionals = name,
           .options = common,
           .run = create_registry},
          {.name = "describe",
           .summary = "Show a registry's contexts and size",
           .examples = {{"The one that every server has", "cadastre registry describe default"}},
           .positionals = name,
           .options = common,
           .run = describe_registry},
          {.name = "delete",
           .summary = "Delete a registry and all that it holds, for good",
           .examples = {{"From a script", "cadastre registry delete staging --force"}},
           .positionals = name,
           .options = Options{force_option()} + common,
           .run = delete_registry},
      }};
}

}  // namespace cadastre::cli
