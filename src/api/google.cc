#include "api/google.h"

#include <fmt/core.h>

#include "api/contexts.h"
#include "api/registries.h"
#include "base/json_fields.h"
#include "base/try.h"
#include "registry/names.h"

namespace cadastre::api {
namespace {

// An empty name is no value.
Result<void> name_enum(Json& body, std::string_view key,
                       std::initializer_list<std::string_view> names) {
  Json* value = body.find(key);
  if (!value || !value->is_number()) return {};
  const int64_t number = value->to_integer().value_or(-1);
  if (number < 0 || number >= std::ssize(names))
    return Error{ErrorCode::kBadInput, fmt::format("{} must be a name, or a number from 0 to {}.",
                                                   quote(key), names.size() - 1)};
  const std::string_view name = names.begin()[number];
  *value = name.empty() ? Json() : Json(name);
  return {};
}

std::string resource_name(const Call& call, std::string_view registry) {
  return fmt::format("projects/{}/locations/{}/schemaRegistries/{}", call.argument(0),
                     call.argument(1), registry);
}

Json registry_json(const Call& call, std::string_view registry, const Catalog& catalog) {
  const std::string name = resource_name(call, registry);
  Json::Array contexts;
  for (const std::string& context : visible_contexts(call, registry, catalog))
    contexts.emplace_back(fmt::format("{}/contexts/{}", name, context));
  return Json::Object{{"name", name}, {"contexts", std::move(contexts)}};
}

Result<void> list_for_google(Call& call) {
  Json::Array registries;
  for (const std::string& name : visible_registries(call))
    registries.push_back(registry_json(call, name, *TRY(call.state->registry(name))));
  return call.answer(Json::Object{{"schemaRegistries", std::move(registries)}});
}

Result<void> create_for_google(Call& call) {
  const Json body = TRY(call.body());
  const std::string name = TRY(string_member(body, "schemaRegistryId"))
                               .value_or(std::string(call.text("schemaRegistryId")));
  return create_registry(call, name, registry_json(call, name, Catalog()));
}

Result<void> describe_for_google(Call& call) {
  return call.answer(registry_json(call, call.address.registry, call.catalog()));
}

Result<void> describe_context(Call& call) {
  const std::string context = TRY(parse_context(call.argument(3)));
  const std::vector<std::string> known =
      visible_contexts(call, call.address.registry, call.catalog());
  if (std::ranges::find(known, context) == known.end())
    return Error{ErrorCode::kNotFound, fmt::format("Context '{}' not found.", context)};
  Json::Array subjects;
  for_each_subject(call.catalog(), qualify(context, ""),
                   [&](const std::string& name, const Subject& subject) {
                     if (subject.latest && call.may(auth::Right::kRead, name))
                       subjects.emplace_back(split_subject(name).name);
                     return true;
                   });
  return call.answer(Json::Object{
      {"name",
       fmt::format("{}/contexts/{}", resource_name(call, call.address.registry), call.argument(3))},
      {"subjects", std::move(subjects)}});
}

}  // namespace

Result<void> name_google_enums(Json& body) {
  TRY(name_enum(body, "schemaType", {"", "AVRO", "JSON", "PROTOBUF"}));
  TRY(name_enum(body, "mode", {"", "READONLY", "READWRITE", "IMPORT"}));
  return name_enum(body, "compatibility",
                   {"NONE", "BACKWARD", "BACKWARD_TRANSITIVE", "FORWARD", "FORWARD_TRANSITIVE",
                    "FULL", "FULL_TRANSITIVE"});
}

Json google_error(int status, std::string_view message) {
  constexpr std::pair<int, std::string_view> kNames[] = {
      {401, "UNAUTHENTICATED"}, {403, "PERMISSION_DENIED"},  {404, "NOT_FOUND"},
      {409, "ABORTED"},         {429, "RESOURCE_EXHAUSTED"}, {500, "INTERNAL"},
      {503, "UNAVAILABLE"}};
  std::string_view name = "INVALID_ARGUMENT";
  for (const auto& [known, known_name] : kNames)
    if (known == status) name = known_name;
  return Json::Object{{"code", status}, {"message", message}, {"status", name}};
}

void wrap_as_http_body(http::Response& response) {
  response.body =
      Json(Json::Object{{"contentType", "application/json"}, {"data", to_base64(response.body)}})
          .dump();
}

void add_field_names(http::Response& response) {
  constexpr std::pair<std::string_view, std::string_view> kNames[] = {
      {"version", "versionId"}, {"id", "schemaId"}, {"schema", "schemaPayload"}};
  Result<Json> answer = parse_json(response.body + std::string(response.tail));
  if (!answer || !answer->find("schema")) return;
  for (const auto& [name, field_name] : kNames)
    if (const Json* value = answer->find(name)) answer->set(field_name, Json(*value));
  response.body = answer->dump();
  response.tail = {};
}

void add_google_routes(Routes& routes) {
  using enum http::Method;
  constexpr std::string_view kAll = "/v1/projects/{project}/locations/{location}/schemaRegistries";
  constexpr std::string_view kOne =
      "/v1/projects/{project}/locations/{location}/schemaRegistries/{registry}";
  constexpr std::string_view kContext =
      "/v1/projects/{project}/locations/{location}/schemaRegistries/{registry}/contexts/{context}";
  routes.insert(routes.end(),
                {
                    {kGet, kAll, Access::kCaller, Lane::kListing, list_for_google},
                    {kPost, kAll, Access::kCaller, Lane::kWrite, create_for_google},
                    {kGet, kOne, Access::kMember, Lane::kListing, describe_for_google},
                    {kDelete, kOne, Access::kAdminRegistry, Lane::kWrite, delete_registry},
                    {kGet, kContext, Access::kMember, Lane::kListing, describe_context},
                });
}

}  // namespace cadastre::api
