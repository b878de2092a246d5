#include <fmt/core.h>

#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/output.h"
#include "cli/schema_input.h"
#include "cli/terminal.h"
#include "client/shapes.h"

namespace cadastre::cli {
namespace {

void print_verdict(const Arguments& arguments, const Client::Verdict& verdict) {
  if (wants_json(arguments)) {
    print_json(
        Json::Object{{"is_compatible", verdict.compatible},
                     {"messages", Json::Array(verdict.messages.begin(), verdict.messages.end())}});
    return;
  }
  print_line(verdict.compatible ? styled(Style::kGreen, "Compatible")
                                : styled(Style::kRed, "Incompatible"));
  for (const std::string& message : verdict.messages) print_line("  " + harmless(message));
}

// A verbose check calls an invalid schema incompatible. A plain one tells the two apart.
Result<void> check_validity(const Client& client, const std::string& subject,
                            const SchemaDefinition& schema) {
  const std::string path =
      fmt::format("/compatibility/subjects/{}/versions/latest", url_escape(subject));
  const std::string body = TRY(client::body_of(schema));
  TRY(client.request(Method::kPost, path, body));
  return {};
}

Result<ExitStatus> validate(const Arguments& arguments) {
  if (arguments.given("file") == arguments.given("schema"))
    return bad_input("name one schema file, as an argument or with --schema");
  const std::string& path = arguments.text(arguments.given("file") ? "file" : "schema");
  const std::string& subject = arguments.text("subject");
  const SchemaDefinition schema = TRY(read_schema_file(arguments, path));
  std::optional<int> version;
  if (arguments.given("version")) version = TRY(version_argument(arguments, "version"));

  const Client client = TRY(connect(arguments));
  const Client::Verdict verdict = TRY(client.check_compatibility(subject, schema, version));
  if (!verdict.compatible)
    if (const Result<void> valid = check_validity(client, subject, schema); !valid)
      return blame_schema_file(path, valid.error());
  print_verdict(arguments, verdict);
  return verdict.compatible ? ExitStatus::kDone : ExitStatus::kDifferent;
}

}  // namespace

Command compatibility_command() {
  const Options version = {
      {.name = "version",
       .value_name = "VERSION",
       .help = "A number or latest; without it, all that the subject's level asks for"}};
  return {.name = "compatibility",
          .summary = "Test a schema against a subject",
          .subcommands = {{
              .name = "validate",
              .summary = "Say whether a schema could be registered, and if not why",
              .description = "Exit status: 0 compatible, 1 incompatible, 2 could not tell.",
              .examples = {{"As registration would judge it",
                            "cadastre compatibility validate order.avsc --subject orders-value"},
                           {"Against one version",
                            "cadastre compatibility validate --schema parcel.proto --subject "
                            "parcels-value --version latest"}},
              .positionals = {{.name = "file", .value_name = "FILE", .help = "The schema's file"}},
              .options = Options{subject_option(true)} + version + schema_file_options() +
                         output_options() + connection_options(),
              .run = validate,
          }}};
}

}  // namespace cadastre::cli
