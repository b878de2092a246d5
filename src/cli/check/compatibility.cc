#include <fmt/core.h>

#include "base/try.h"
#include "cli/check/report.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/files.h"
#include "cli/json_view.h"
#include "cli/output.h"
#include "cli/schema_input.h"
#include "client/shapes.h"

namespace cadastre::cli {
namespace {

// A verbose check calls an invalid schema incompatible. A plain one tells the two apart.
Result<void> check_validity(const Client& client, const std::string& subject,
                            const SchemaDefinition& schema) {
  const std::string path =
      fmt::format("/compatibility/subjects/{}/versions/latest", url_escape(subject));
  const std::string body = TRY(client::body_of(schema));
  TRY(client.request(Method::kPost, path, body));
  return {};
}

// From a registry that has no report to give.
Result<Json> ask_for_messages(const Client& client, const std::string& subject,
                              const SchemaDefinition& schema, std::optional<int> version) {
  const Client::Verdict verdict = TRY(client.check_compatibility(subject, schema, version));
  if (!verdict.compatible) TRY(check_validity(client, subject, schema));
  return Json::Object{{"compatible", verdict.compatible},
                      {"findings", Json::Array()},
                      {"messages", Json::Array(verdict.messages.begin(), verdict.messages.end())}};
}

Result<Json> ask_for_report(const Client& client, const std::string& subject,
                            const SchemaDefinition& schema, std::optional<int> version) {
  const std::string route =
      fmt::format("/cadastre/compatibility/subjects/{}/versions{}", url_escape(subject),
                  version ? fmt::format("/{}", *version) : "");
  Result<Json> report = request_json(client, Method::kPost, route, TRY(client::body_of(schema)));
  if (report || !lacks_route(report.error())) return report;
  return ask_for_messages(client, subject, schema, version);
}

Result<ExitStatus> validate(const Arguments& arguments) {
  if (arguments.given("file") == arguments.given("schema"))
    return bad_input("name one schema file, as an argument or with --schema");
  const std::string& path = arguments.text(arguments.given("file") ? "file" : "schema");
  const std::string& subject = arguments.text("subject");
  const SchemaDefinition schema = TRY(read_schema_file(arguments, path));
  std::optional<int> version;
  if (arguments.given("version")) version = TRY(version_argument(arguments, "version"));

  Result<Json> report = ask_for_report(TRY(connect(arguments)), subject, schema, version);
  if (!report) return blame_schema_file(path, report.error());
  const bool compatible = value_at(*report, "compatible") == true;
  if (wants_json(arguments)) {
    report->set("is_compatible", compatible);  // For scripts written for Confluent's command.
    print_json(*report);
  } else {
    const Judged judged{input_name(path), schema.text, version_that_failed(*report, subject)};
    print_findings(arguments, judged, *report);
    for (const Json& message : elements(value_at(*report, "messages")))
      print_refusal(arguments, judged, 0, plain_text(message));
    print_verdict(compatible, "");
  }
  return compatible ? ExitStatus::kDone : ExitStatus::kDifferent;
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
                         report_options() + connection_options(),
              .run = validate,
          }}};
}

}  // namespace cadastre::cli
