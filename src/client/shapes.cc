#include "client/shapes.h"

#include <fmt/core.h>

#include <utility>

#include "base/errors.h"
#include "base/text.h"

namespace cadastre::client {
namespace {

template <typename Value>
Result<void> read_optional(const Json& object, std::string_view key, Value& out) {
  if (!object.is_object()) return unexpected_answer("an object was expected");
  const Json* value = object.find(key);
  if (!value || value->is_null()) return {};
  return read(*value, out);
}

template <typename Value>
Result<void> read_required(const Json& object, std::string_view key, Value& out) {
  const Json* value = object.find(key);
  if (!value) return unexpected_answer(fmt::format("it lacks \"{}\"", key));
  return read(*value, out);
}

void read_as_text(const Json& object, std::string_view key, std::string& out) {
  if (const Json* value = object.find(key); value && value->is_object()) out = value->dump();
}

Result<void> add_from_text(Json::Object& members, const char* key, std::string_view text) {
  if (text.empty()) return {};
  Result<Json> value = parse_json(text);
  if (!value) return at_place(key, value.error());
  members.push_back({key, *std::move(value)});
  return {};
}

}  // namespace

Result<Json::Object> attachments_of(const SchemaDefinition& schema) {
  Json::Array references;
  for (const auto& [name, subject, version] : schema.references)
    references.push_back(Json::Object{{"name", name}, {"subject", subject}, {"version", version}});
  Json::Object members;
  if (!references.empty()) members.push_back({"references", std::move(references)});
  TRY(add_from_text(members, "metadata", schema.metadata));
  TRY(add_from_text(members, "ruleSet", schema.rule_set));
  return members;
}

Result<std::string> body_of(const SchemaDefinition& schema) {
  if (!is_utf8(schema.text))
    return Error{ErrorCode::kInvalidSchema, "The schema is not UTF-8 text. Save it as UTF-8."};
  Json body = Json::Object{{"schema", without_byte_order_mark(schema.text)}};
  // Registries that know only Avro refuse the member.
  if (schema.type != SchemaType::kAvro) body.set("schemaType", name_of(schema.type));
  for (auto& [key, value] : TRY(attachments_of(schema))) body.set(key, std::move(value));
  return body.dump();
}

std::string body_of(const Client::Config& config) {
  Json body = Json::Object{};
  if (config.compatibility) body.set("compatibility", *config.compatibility);
  if (config.compatibility_group) body.set("compatibilityGroup", *config.compatibility_group);
  if (config.alias) body.set("alias", *config.alias);
  if (config.normalize) body.set("normalize", *config.normalize);
  return body.dump();
}

Error unexpected_answer(std::string_view cause) {
  return {ErrorCode::kInternal,
          fmt::format("The answer is not a schema registry's: {}. Check the URL.", cause)};
}

Result<void> read(const Json& json, bool& out) {
  if (!json.is_bool()) return unexpected_answer("true or false was expected");
  out = json.as_bool();
  return {};
}

Result<void> read(const Json& json, int& out) {
  const std::optional<int64_t> number = json.to_integer();
  if (!number || !std::in_range<int>(*number))
    return unexpected_answer("a 32-bit integer was expected");
  out = static_cast<int>(*number);
  return {};
}

Result<void> read(const Json& json, std::string& out) {
  if (!json.is_string()) return unexpected_answer("a string was expected");
  out = json.as_string();
  return {};
}

Result<void> read(const Json& json, SchemaReference& out) {
  TRY(read_required(json, "name", out.name));
  TRY(read_required(json, "subject", out.subject));
  return read_required(json, "version", out.version);
}

Result<void> read(const Json& json, RegisteredSchema& out) {
  if (!json.find("id") && !json.find("schema"))
    return unexpected_answer(R"(it has neither "id" nor "schema")");
  std::string type_name(name_of(out.type));
  TRY(read_optional(json, "schemaType", type_name));
  const std::optional<SchemaType> type = parse_schema_type(type_name);
  if (!type)
    return Error{ErrorCode::kInvalidSchema,
                 fmt::format("The schema's type is {}, and this client knows only AVRO, JSON and "
                             "PROTOBUF.",
                             quote(type_name))};
  out.type = *type;
  TRY(read_optional(json, "schema", out.text));
  TRY(read_optional(json, "references", out.references));
  read_as_text(json, "metadata", out.metadata);
  read_as_text(json, "ruleSet", out.rule_set);
  TRY(read_optional(json, "id", out.id));
  TRY(read_optional(json, "guid", out.guid));
  TRY(read_optional(json, "subject", out.subject));
  TRY(read_optional(json, "version", out.version));
  return read_optional(json, "deleted", out.deleted);
}

Result<void> read(const Json& json, Client::Holder& out) {
  TRY(read_required(json, "subject", out.subject));
  return read_required(json, "version", out.version);
}

Result<void> read(const Json& json, Client::Verdict& out) {
  TRY(read_required(json, "is_compatible", out.compatible));
  return read_optional(json, "messages", out.messages);
}

Result<void> read(const Json& json, Client::Config& out) {
  // Google's registry uses the first name.
  TRY(read_optional(json, "compatibility", out.compatibility));
  TRY(read_optional(json, "compatibilityLevel", out.compatibility));
  TRY(read_optional(json, "compatibilityGroup", out.compatibility_group));
  TRY(read_optional(json, "alias", out.alias));
  return read_optional(json, "normalize", out.normalize);
}

Result<void> read(const Json& json, Client::Association& out) {
  TRY(read_required(json, "subject", out.subject));
  TRY(read_optional(json, "associationType", out.association_type));
  return read_optional(json, "lifecycle", out.lifecycle);
}

Result<void> read(const Json& json, ModeAnswer& out) {
  return read_required(json, "mode", out.mode);
}

}  // namespace cadastre::client
