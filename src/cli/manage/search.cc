#include <fmt/core.h>

#include "base/json_fields.h"
#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/json_view.h"
#include "cli/output.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

// Each request takes the server's index further, until it has every subject.
Result<Json> complete_answer(const Client& client, std::string_view path) {
  for (;;) {
    Json answer = TRY(request_json(client, Method::kGet, path));
    if (TRY(int_member(answer, "pending")).value_or(0) == 0) return answer;
  }
}

Result<Json::Array> row_of(const Json& result) {
  Json::Array row;
  for (const std::string_view key : {"subject", "version", "id", "schemaType"})
    row.push_back(value_at(result, key));
  std::string paths;
  for (const Json& part : TRY(array_member(result, "matches")))
    paths.append(paths.empty() ? "" : ", ").append(TRY(string_member(part, "path")).value_or(""));
  row.emplace_back(std::move(paths));
  return row;
}

Result<ExitStatus> search(const Arguments& arguments) {
  std::string path =
      fmt::format("/cadastre/search?limit={}&deleted={}&q=", arguments.integer("limit"),
                  arguments.flag("deleted"));
  for (const std::string& word : arguments.list("words")) path += url_escape(word + " ");
  if (arguments.given("context")) path += "&context=" + url_escape(arguments.text("context"));
  const Json answer = TRY(complete_answer(TRY(connect(arguments, Reach::kRegistry)), path));

  std::vector<Json::Array> rows;
  for (const std::string_view list : {"byId", "results"})
    for (const Json& result : TRY(array_member(answer, list))) rows.push_back(TRY(row_of(result)));
  const size_t shown = TRY(array_member(answer, "results")).size();
  if (const size_t total = TRY(int_member(answer, "total")).value_or(0); total > shown)
    print_note(
        fmt::format("Showing {} of {} subjects; add words, or raise --limit.", shown, total));
  return print_table(arguments, {"subject", "version", "id", "type", "matches"}, rows);
}

}  // namespace

Command search_command() {
  const Options own{
      {.name = "limit",
       .value_name = "COUNT",
       .help = "The most subjects to show, up to 1000",
       .kind = Option::Kind::kInteger,
       .default_value = "50"},
      {.name = "deleted", .help = "Include soft-deleted subjects", .kind = Option::Kind::kFlag}};
  return {.name = "search",
          .summary = "Find subjects by name, field, type, doc or tag",
          .description =
              "A subject is found if each word is in its name or in its latest version. A schema's "
              "id or GUID finds that schema. Every context is searched unless --context names one.",
          .examples = {{"Where personal data is", "cadastre search PII email"},
                       {"Which subject has id 42", "cadastre search 42"}},
          .positionals = {{.name = "words",
                           .value_name = "WORD",
                           .help = "What to look for",
                           .required = true,
                           .repeated = true}},
          .options = own + output_options() + connection_options(),
          .run = search};
}

}  // namespace cadastre::cli
