#include <fmt/core.h>

#include <set>

#include "base/digest.h"
#include "base/text.h"
#include "base/try.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/manage/deletion.h"
#include "cli/output.h"
#include "cli/schema_input.h"
#include "cli/terminal.h"
#include "client/shapes.h"
#include "registry/names.h"

namespace cadastre::cli {
namespace {

using Kind = Option::Kind;

Result<ExitStatus> create_schema(const Arguments& arguments) {
  const std::string& subject = arguments.text("subject");
  const std::string& path = arguments.text("schema");
  const SchemaDefinition schema = TRY(read_schema_file(arguments, path));
  const Client client = TRY(connect(arguments));
  const Result<RegisteredSchemaPtr> registered = client.register_schema(
      subject, schema,
      arguments.flag("normalize") ? Client::Normalize::kYes : Client::Normalize::kNo);
  if (!registered && (registered.error().code == ErrorCode::kIncompatibleSchema ||
                      registered.error().code == ErrorCode::kConflict)) {
    print_error(registered.error().message);
    return ExitStatus::kDifferent;
  }
  if (!registered) return blame_schema_file(path, registered.error());

  const RegisteredSchema& result = **registered;
  Json::Object facts = {{"id", result.id}};
  std::string place = "under";
  if (result.version != 0) {
    facts.push_back({"version", result.version});
    place = fmt::format("as version {} of", result.version);
  }
  return print_outcome(
      arguments,
      fmt::format("Registered schema {} {} subject {}.", result.id, place, quote(subject)), facts);
}

Result<RegisteredSchemaPtr> find_schema(const Client& client, const Arguments& arguments) {
  const std::string& subject = arguments.text("subject");
  if (!arguments.given("id")) {
    if (subject.empty()) return bad_input("name a schema by its id, or with --subject");
    return client.schema_by_version(subject, TRY(version_argument(arguments, "version")),
                                    deleted_argument(arguments));
  }
  if (arguments.given("version")) return bad_input("give an id or --version, not both");
  if (from_uuid(arguments.text("id"))) return client.schema_by_guid(arguments.text("id"));
  return client.schema_by_id(TRY(id_argument(arguments, "id")), subject);
}

// All that a schema refers to, directly or not, each once.
Result<std::vector<RegisteredSchemaPtr>> referenced_schemas(const Client& client,
                                                            const RegisteredSchemaPtr& root) {
  std::vector<RegisteredSchemaPtr> found = {root};
  std::set<std::pair<std::string, int>> seen;
  for (size_t next = 0; next < found.size(); ++next) {
    const RegisteredSchemaPtr referrer = found[next];
    for (const SchemaReference& reference : referrer->references) {
      const std::string subject =
          registry::subject_seen_from(registry::context_of(referrer->subject), reference.subject);
      if (seen.emplace(subject, reference.version).second)
        found.push_back(
            TRY(client.schema_by_version(subject, reference.version, Client::Deleted::kInclude)));
    }
  }
  found.erase(found.begin());
  return found;
}

// In the REST API's words, without what the registry did not say.
Result<Json> facts_of(const RegisteredSchema& schema) {
  Json facts = Json::Object{};
  if (schema.id != 0) facts.set("id", schema.id);
  if (!schema.guid.empty()) facts.set("guid", schema.guid);
  if (!schema.subject.empty()) facts.set("subject", schema.subject);
  if (schema.version != 0) facts.set("version", schema.version);
  if (schema.deleted) facts.set("deleted", true);
  facts.set("schemaType", name_of(schema.type));
  for (auto& [key, value] : TRY(client::attachments_of(schema))) facts.set(key, std::move(value));
  facts.set("schema", schema.text);
  return facts;
}

Result<void> print_for_people(const Arguments& arguments, const RegisteredSchema& schema) {
  Json facts = TRY(facts_of(schema));
  facts.erase("schema");
  print_object(arguments, facts);
  print_line("\n" + harmless_lines(readable_text(schema.type, schema.text)));
  return {};
}

Result<ExitStatus> describe_schema(const Arguments& arguments) {
  const Client client = TRY(connect(arguments));
  const RegisteredSchemaPtr schema = TRY(find_schema(client, arguments));
  std::vector<RegisteredSchemaPtr> referenced;
  if (arguments.flag("show-references")) referenced = TRY(referenced_schemas(client, schema));

  if (wants_json(arguments)) {
    Json facts = TRY(facts_of(*schema));
    Json::Array others;
    for (const RegisteredSchemaPtr& other : referenced) others.push_back(TRY(facts_of(*other)));
    if (arguments.flag("show-references")) facts.set("referencedSchemas", std::move(others));
    return print_object(arguments, facts);
  }
  TRY(print_for_people(arguments, *schema));
  for (const RegisteredSchemaPtr& other : referenced) {
    print_line("\n" + styled(Style::kBold, "Referenced:"));
    TRY(print_for_people(arguments, *other));
  }
  return ExitStatus::kDone;
}

Result<ExitStatus> list_schemas(const Arguments& arguments) {
  const Client client = TRY(connect(arguments));
  std::vector<std::string> columns = {"id", "subject", "version", "type"};
  if (arguments.flag("all")) columns.emplace_back("deleted");
  std::vector<Json::Array> rows;
  for (const RegisteredSchema& schema :
       TRY(client.schemas(arguments.text("subject-prefix"), deleted_argument(arguments)))) {
    rows.push_back({schema.id, schema.subject, schema.version, name_of(schema.type)});
    if (arguments.flag("all")) rows.back().emplace_back(schema.deleted);
  }
  return print_table(arguments, columns, rows);
}

Result<ExitStatus> delete_schema(const Arguments& arguments) {
  std::optional<int> version;
  if (!equals_ignoring_case(arguments.text("version"), "all"))
    version = TRY(version_argument(arguments, "version"));
  return delete_versions(arguments, arguments.text("subject"), version);
}

Command create_command(const Options& common) {
  Options file = schema_file_options();
  file.front().required = true;
  return {.name = "create",
          .summary = "Register a schema as a subject's next version",
          .description =
              "Registering what the subject has already changes nothing. An incompatible schema "
              "gives exit status 1.",
          .examples = {{"An Avro schema",
                        "cadastre schema create --subject orders-value --schema order.avsc"},
                       {"One with imports",
                        "cadastre schema create --subject parcels-value --schema parcel.proto "
                        "--references references.json"}},
          .options =
              Options{subject_option(true)} + file +
              Options{{.name = "normalize", .help = "Store its normal form", .kind = Kind::kFlag}} +
              common,
          .run = create_schema};
}

Command describe_command(const Options& common) {
  return {.name = "describe",
          .summary = "Show a schema",
          .examples = {{"By id", "cadastre schema describe 7"},
                       {"A subject's latest", "cadastre schema describe --subject orders-value"}},
          .positionals = {{.name = "id", .value_name = "ID", .help = "The schema's id or GUID"}},
          .options = Options{subject_option(false),
                             version_option(),
                             all_option(),
                             {.name = "show-references",
                              .help = "Also show the schemas that it refers to",
                              .kind = Kind::kFlag}} +
                     common,
          .run = describe_schema};
}

}  // namespace

Command schema_command() {
  const Options common = output_options() + connection_options();
  return {
      .name = "schema",
      .summary = "Register, read, compare and delete schemas",
      .subcommands = {
          create_command(common),
          describe_command(common),
          {.name = "list",
           .summary = "List every subject's versions",
           .examples = {{"Those of one family", "cadastre schema list --subject-prefix orders"}},
           .options = Options{{.name = "subject-prefix",
                               .value_name = "TEXT",
                               .help = "Only subjects that start with this"},
                              all_option()} +
                      common,
           .run = list_schemas},
          schema_diff_command(),
          {.name = "delete",
           .summary = "Delete a version, or all of a subject's",
           .examples = {{"Withdraw the last change",
                         "cadastre schema delete --subject orders-value --version latest"}},
           .options = Options{subject_option(true),
                              {.name = "version",
                               .value_name = "VERSION",
                               .help = "A number, latest or all",
                               .required = true}} +
                      deletion_options() + common,
           .run = delete_schema},
          compatibility_command(),
      }};
}

}  // namespace cadastre::cli
