#include "cli/schema_input.h"

#include <fmt/core.h>

#include "base/errors.h"
#include "base/text.h"
#include "base/try.h"
#include "cli/files.h"
#include "cli/json_view.h"
#include "project/file_source.h"

namespace cadastre::cli {
namespace {

Result<std::vector<SchemaReference>> read_references(const std::string& path) {
  const Json list = TRY(read_json(path));
  const Error malformed = bad_input(
      input_name(path) +
      R"( must be a list such as [{"name": "post.Address", "subject": "address", "version": 1}])");
  if (!list.is_array()) return malformed;
  std::vector<SchemaReference> references;
  for (const Json& entry : list.as_array()) {
    const std::optional<int> version = parse_number<int>(text_at(entry, "version"));
    if (!version || !value_at(entry, "name").is_string() || !value_at(entry, "subject").is_string())
      return malformed;
    references.push_back({text_at(entry, "name"), text_at(entry, "subject"), *version});
  }
  return references;
}

}  // namespace

Option schema_type_option(const std::string& prefix) {
  return {.name = prefix + "type",
          .value_name = "TYPE",
          .help = "The schema's format, if the file's ending does not tell",
          .choices = {"avro", "protobuf", "json"}};
}

Result<SchemaType> schema_type_argument(const Arguments& arguments, const std::string& path,
                                        const std::string& prefix) {
  if (const auto given = parse_schema_type(to_upper(arguments.text(prefix + "type"))))
    return *given;
  if (const auto told = project::type_of_file(path)) return *told;
  if (to_lower(path).ends_with(".avro")) return SchemaType::kAvro;
  return bad_input(
      fmt::format("the name of {} does not end in .avsc, .proto or .json, so its type is unknown. "
                  "Give --{}type avro, protobuf or json.",
                  input_name(path), prefix));
}

Options schema_file_options(const std::string& prefix) {
  return {{.name = prefix + "schema", .value_name = "FILE", .help = "The schema's file"},
          schema_type_option(prefix),
          {.name = prefix + "references",
           .value_name = "FILE",
           .help = "Its references: a JSON list of {name, subject, version}"},
          {.name = prefix + "metadata", .value_name = "FILE", .help = "Its metadata, as JSON"},
          {.name = prefix + "ruleset", .value_name = "FILE", .help = "Its rule set, as JSON"}};
}

Result<SchemaDefinition> read_schema_file(const Arguments& arguments, const std::string& path,
                                          const std::string& prefix) {
  SchemaDefinition schema{.text = TRY(read_text(path))};
  // A registry would take a blank text to mean "the same as the last version".
  if (trim(schema.text).empty()) return bad_input(input_name(path) + " is empty");
  schema.type = TRY(schema_type_argument(arguments, path, prefix));
  if (arguments.given(prefix + "references"))
    schema.references = TRY(read_references(arguments.text(prefix + "references")));
  if (arguments.given(prefix + "metadata"))
    schema.metadata = TRY(read_json(arguments.text(prefix + "metadata"))).dump();
  if (arguments.given(prefix + "ruleset"))
    schema.rule_set = TRY(read_json(arguments.text(prefix + "ruleset"))).dump();
  return schema;
}

Error blame_schema_file(const std::string& path, Error error) {
  if (error.code != ErrorCode::kInvalidSchema) return error;
  if (to_lower(path).ends_with(".json"))
    error.message += "\nA .json file is read as JSON Schema unless --type avro is given.";
  return at_place(input_name(path), std::move(error));
}

Option subject_option(bool required) {
  return {.name = "subject", .value_name = "SUBJECT", .help = "The subject", .required = required};
}

Option reader_subject_option() {
  return {.name = "subject",
          .value_name = "SUBJECT",
          .help = "A subject of the context that the ids belong to"};
}

Option record_name_option(const std::string& prefix) {
  return {.name = prefix + "record-name",
          .value_name = "NAME",
          .help = "The record's full name, such as a Protobuf message other than the first"};
}

Option version_option() {
  return {.name = "version",
          .value_name = "VERSION",
          .help = "The subject's version",
          .default_value = "latest"};
}

Result<int> version_argument(const Arguments& arguments, const std::string& name) {
  const std::string& text = arguments.text(name);
  if (equals_ignoring_case(text, "latest")) return kLatestVersion;
  const int version = parse_number<int>(text).value_or(0);
  if (version > 0) return version;
  return bad_input(
      fmt::format("--{} takes a number from 1 or \"latest\", not {}", name, quote(text)));
}

Result<int32_t> id_argument(const Arguments& arguments, const std::string& name) {
  const int32_t id = parse_number<int32_t>(arguments.text(name)).value_or(-1);
  if (id >= 0) return id;
  return bad_input(fmt::format("{} is not a schema id: ids run from 0 to 2147483647",
                               quote(arguments.text(name))));
}

std::string readable_text(SchemaType type, const std::string& text) {
  if (type == SchemaType::kProtobuf) return std::string(trim(text));
  const Result<Json> json = parse_json(text);
  return json ? indented(*json) : text;
}

}  // namespace cadastre::cli
