#include <fmt/core.h>

#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/json_view.h"
#include "cli/output.h"

namespace cadastre::cli {
namespace {

constexpr const char* kParts[] = {"grantee", "right", "registry", "context", "subject"};

ExitStatus print_grant(const Arguments& arguments, std::string_view verb, const Json& grant) {
  return print_outcome(
      arguments,
      fmt::format("{} {} on registry {}, context {}, subject {} for {}.", verb,
                  text_at(grant, "right"), text_at(grant, "registry"), text_at(grant, "context"),
                  text_at(grant, "subject"), text_at(grant, "grantee")),
      grant.as_object());
}

Result<ExitStatus> create_grant(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  Json grant = Json::Object();
  for (const char* part : kParts) grant.set(part, arguments.text(part));
  return print_grant(arguments, "Granted",
                     TRY(request_json(client, Method::kPost, "/cadastre/grants", grant.dump())));
}

Result<ExitStatus> revoke_grant(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  std::string path = "/cadastre/grants?";
  for (const char* part : kParts)
    path += fmt::format("{}={}&", part, url_escape(arguments.text(part)));
  path.pop_back();
  return print_grant(arguments, "Revoked", TRY(request_json(client, Method::kDelete, path)));
}

Result<ExitStatus> list_grants(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  const Json grants = TRY(request_json(
      client, Method::kGet, "/cadastre/grants?grantee=" + url_escape(arguments.text("grantee"))));
  std::vector<Json::Array> rows;
  for (const Json& grant : elements(grants)) {
    Json::Array& row = rows.emplace_back();
    for (const char* part : kParts) row.push_back(value_at(grant, part));
  }
  return print_table(arguments, {std::begin(kParts), std::end(kParts)}, rows);
}

}  // namespace

Command grant_command() {
  const Options common = output_options() + connection_options(Reach::kServer);
  const Option grantee{.name = "grantee",
                       .value_name = "GRANTEE",
                       .help = "user:NAME, group:NAME, oidc:SUBJECT, cert:SUBJECT or anonymous"};
  Options who_and_what = {grantee,
                          {.name = "right",
                           .value_name = "RIGHT",
                           .help = "Each includes those before it",
                           .choices = {"read", "write", "admin"}}};
  for (Option& option : who_and_what) option.required = true;
  const Options where = {
      {.name = "registry",
       .value_name = "PATTERN",
       .help = "The registries",
       .default_value = "default"},
      {.name = "context",
       .value_name = "PATTERN",
       .help = "The contexts; . is the default one",
       .default_value = "."},
      {.name = "subject", .value_name = "PATTERN", .help = "The subjects", .required = true}};
  return {.name = "grant",
          .summary = "Manage who may read, write and administer what",
          .description = "In a pattern, * stands for any text. What no grant allows is refused.",
          .subcommands = {
              {.name = "create",
               .summary = "Allow something",
               .examples = {{"A producer",
                             "cadastre grant create user:billing write --subject 'invoices-*'"},
                            {"Readers of everything",
                             "cadastre grant create group:staff read --registry '*' --context '*' "
                             "--subject '*'"}},
               .positionals = who_and_what,
               .options = where + common,
               .run = create_grant},
              {.name = "list",
               .summary = "List the grants",
               .examples = {{"Of one user", "cadastre grant list user:billing"}},
               .positionals = {grantee},
               .options = common,
               .run = list_grants},
              {.name = "revoke",
               .summary = "Take a grant back",
               .examples = {{"As it was made",
                             "cadastre grant revoke user:billing write --subject 'invoices-*'"}},
               .positionals = who_and_what,
               .options = where + common,
               .run = revoke_grant},
          }};
}

}  // namespace cadastre::cli
