#include <fmt/format.h>

#include <set>
#include <span>

#include "base/errors.h"
#include "base/text.h"
#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/files.h"
#include "cli/json_view.h"
#include "cli/output.h"

namespace cadastre::cli {
namespace {

// The server takes a tenth of a second over each.
constexpr size_t kKeysInOneRequest = 20;

Result<ExitStatus> create_key(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  const std::vector<std::string>& groups = arguments.list("group");
  const Json request = Json::Object{{"user", arguments.text("user")},
                                    {"groups", Json::Array(groups.begin(), groups.end())},
                                    {"admin", arguments.flag("admin")}};
  const Json key = TRY(request_json(client, Method::kPost, "/cadastre/keys", request.dump()));
  return print_outcome(
      arguments,
      fmt::format("Created a key for user:{}. Its secret is shown only this once: {}:{}",
                  text_at(key, "user"), text_at(key, "id"), text_at(key, "secret")),
      key.as_object());
}

Result<ExitStatus> list_keys(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  const Json keys = TRY(request_json(client, Method::kGet, "/cadastre/keys"));
  std::vector<Json::Array> rows;
  for (const Json& key : elements(keys))
    rows.push_back({value_at(key, "id"), value_at(key, "user"), value_at(key, "groups")});
  return print_table(arguments, {"id", "user", "groups"}, rows);
}

Result<ExitStatus> revoke_key(const Arguments& arguments) {
  const Client client = TRY(connect(arguments, Reach::kServer));
  const std::string& id = arguments.text("id");
  TRY(client.request(Method::kDelete, "/cadastre/keys/" + url_escape(id)));
  return print_outcome(arguments, fmt::format("Revoked key {}.", quote(id)), {{"id", id}});
}

// No error quotes a line: it holds a password.
Result<Json> read_user(std::string_view line, bool with_roles) {
  const size_t colon = line.find(':');
  if (colon == std::string_view::npos) return bad_input("expected NAME:PASSWORD");
  std::string_view password = line.substr(colon + 1);
  Json::Array groups;
  if (with_roles) {
    const std::vector<std::string_view> parts = split(password, ',');
    password = trim(parts[0]);
    for (const std::string_view role : std::span(parts).subspan(1))
      if (!trim(role).empty()) groups.emplace_back(trim(role));
  } else if (password.starts_with(' ')) {
    return bad_input("a space follows the colon; for a Jetty password file, add --jetty");
  }
  for (const std::string_view hash :
       {"MD5:", "OBF:", "CRYPT:", "$apr1$", "$2y$", "$2a$", "$2b$", "{SHA}"})
    if (password.starts_with(hash)) return bad_input("the password is hashed; give it in clear");
  if (password.empty() || trim(line.substr(0, colon)).empty())
    return bad_input("expected NAME:PASSWORD");
  return Json::Object{
      {"id", trim(line.substr(0, colon))}, {"password", password}, {"groups", std::move(groups)}};
}

Result<Json::Array> read_users(const std::string& path, bool with_roles) {
  const std::string text = TRY(read_text(path));
  Json::Array users;
  std::set<std::string> names;
  int number = 0;
  for (std::string_view line : split(text, '\n')) {
    ++number;
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    Result<Json> user = read_user(line, with_roles);
    if (user && !names.insert(text_at(*user, "id")).second)
      user = bad_input("an earlier line has this name");
    if (!user) return at_place(fmt::format("{}, line {}", input_name(path), number), user.error());
    users.push_back(std::move(*user));
  }
  return users;
}

Result<ExitStatus> import_users(const Arguments& arguments) {
  const Json::Array users = TRY(read_users(arguments.text("file"), arguments.flag("jetty")));
  const Client client = TRY(connect(arguments, Reach::kServer));
  for (auto first = users.begin(); first != users.end();) {
    const auto last = first + std::min<ptrdiff_t>(kKeysInOneRequest, users.end() - first);
    TRY(client.request(Method::kPut, "/cadastre/keys",
                       Json(Json::Object{{"keys", Json::Array(first, last)}}).dump()));
    first = last;
  }
  return print_outcome(arguments, fmt::format("Imported {}.", count_of(users.size(), "key")),
                       {{"imported", users.size()}});
}

}  // namespace

Command key_command() {
  const Options common = output_options() + connection_options(Reach::kServer);
  return {
      .name = "key",
      .summary = "Manage API keys",
      .description =
          "A key is a user name and password for HTTP Basic. The first one turns authentication "
          "on.",
      .subcommands = {
          {.name = "create",
           .summary = "Make a key and show its secret",
           .examples = {{"The first one", "cadastre key create ops --admin"},
                        {"One for a service", "cadastre key create billing --group producers"}},
           .positionals = {{.name = "user",
                            .value_name = "USER",
                            .help = "Whose key it is",
                            .required = true}},
           .options = Options{{.name = "group",
                               .value_name = "NAME",
                               .help = "A group whose grants the key has",
                               .repeated = true},
                              {.name = "admin",
                               .help = "Also grant the user everything",
                               .kind = Option::Kind::kFlag}} +
                      common,
           .run = create_key},
          {.name = "list",
           .summary = "List the keys",
           .examples = {{"As JSON", "cadastre key list --output json"}},
           .options = common,
           .run = list_keys},
          {.name = "revoke",
           .summary = "End a key, on every node",
           .examples = {{"By its id", "cadastre key revoke CK5D41402ABC4B2A76"}},
           .positionals =
               {{.name = "id", .value_name = "ID", .help = "The key's id", .required = true}},
           .options = common,
           .run = revoke_key},
          {.name = "import",
           .summary = "Make keys of existing user names and passwords",
           .description = "Each line is NAME:PASSWORD. A name that is a key's id already gets the "
                          "new password.",
           .examples = {{"From Confluent's password file",
                         "cadastre key import --jetty password.properties"}},
           .positionals = {{.name = "file",
                            .value_name = "FILE",
                            .help = "The file; - is standard input",
                            .required = true}},
           .options = Options{{.name = "jetty",
                               .help = "Lines are `NAME: PASSWORD,ROLE,...`; roles become groups",
                               .kind = Option::Kind::kFlag}} +
                      common,
           .run = import_users},
      }};
}

}  // namespace cadastre::cli
