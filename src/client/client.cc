#include "cadastre/client.h"

#include <fmt/core.h>

#include <initializer_list>
#include <utility>

#include "base/errors.h"
#include "base/json.h"
#include "base/try.h"
#include "client/fetch_cache.h"
#include "client/node.h"
#include "client/shapes.h"
#include "client/transport.h"

namespace cadastre {
namespace {

using client::read_answer;
using enum Client::Method;

using Parameter = std::pair<std::string_view, std::string_view>;

// Parameters without a value are left out.
std::string with_query(std::string path, std::initializer_list<Parameter> parameters) {
  char separator = '?';
  for (const auto& [name, value] : parameters)
    if (!value.empty())
      path += fmt::format("{}{}={}", std::exchange(separator, '&'), name, url_escape(value));
  return path;
}

Parameter flag(std::string_view name, bool set) { return {name, set ? "true" : ""}; }
Parameter flag(Client::Deleted value) {
  return flag("deleted", value == Client::Deleted::kInclude);
}
Parameter flag(Client::Deletion value) {
  return flag("permanent", value == Client::Deletion::kPermanent);
}
Parameter flag(Client::Normalize value) {
  return flag("normalize", value == Client::Normalize::kYes);
}

// An empty segment would vanish, and the request would reach another route.
Result<std::string> named_path(std::string_view collection, std::string_view name) {
  if (name.empty())
    return Error{ErrorCode::kBadInput, fmt::format("A name under /{} is empty.", collection)};
  return fmt::format("/{}/{}", collection, url_escape(name));
}

Result<std::string> subject_path(std::string_view subject) {
  return named_path("subjects", subject);
}

Result<std::string> version_path(std::string_view subject, int version) {
  return TRY(subject_path(subject)) + "/versions/" +
         (version == kLatestVersion ? "latest" : std::to_string(version));
}

std::string scope_path(std::string_view setting, std::string_view subject) {
  return fmt::format("/{}{}{}", setting, subject.empty() ? "" : "/", url_escape(subject));
}

Result<void> without_answer(const Result<std::string>& answer) {
  if (!answer) return answer.error();
  return {};
}

size_t bytes_held(std::string_view key, const RegisteredSchema& schema) {
  size_t bytes = 2 * sizeof schema + key.size() + schema.text.size() + schema.metadata.size() +
                 schema.rule_set.size();
  for (const SchemaReference& reference : schema.references)
    bytes += sizeof reference + reference.name.size() + reference.subject.size();
  return bytes;
}

}  // namespace

struct Client::State {
  State(ClientSettings settings, std::vector<client::Node> nodes)
      : cache(settings.cache_bytes, bytes_held), transport(std::move(settings), std::move(nodes)) {}

  // `known` has what the request itself says, which not every registry repeats.
  Result<RegisteredSchemaPtr> fetch(const client::Call& call, RegisteredSchema known) {
    return std::make_shared<const RegisteredSchema>(
        TRY(read_answer(transport.send(call), std::move(known))));
  }

  Result<RegisteredSchemaPtr> get(const std::string& path, const RegisteredSchema& known) {
    return cache.get(path, [&] { return fetch({kGet, path}, known); });
  }

  Result<RegisteredSchemaPtr> post(const std::string& path, std::string_view subject,
                                   const SchemaDefinition& schema) {
    const std::string body = TRY(client::body_of(schema));
    return cache.get(path + " " + body, [&] {
      RegisteredSchema known{schema};
      known.subject = subject;
      return fetch({kPost, path, body}, std::move(known));
    });
  }

  client::FetchCache<RegisteredSchema> cache;
  client::Transport transport;
};

Client::Client(std::shared_ptr<State> state) : state_(std::move(state)) {}

Result<Client> Client::create(ClientSettings settings) {
  std::vector<client::Node> nodes = TRY(client::nodes_of(settings));
  if (!settings.key_file.empty() && settings.certificate_file.empty())
    return Error{ErrorCode::kBadInput, "A client key needs a client certificate."};
  return Client(std::make_shared<State>(std::move(settings), std::move(nodes)));
}

Result<std::string> Client::request(Method method, std::string_view path,
                                    std::string_view body) const {
  // Anything else would run on from the host's name, and take the credentials to another host.
  if (!path.starts_with('/'))
    return Error{ErrorCode::kBadInput, fmt::format("The path {} must start with /.", quote(path))};
  Result<std::string> answer = state_->transport.send({method, path, body});
  if (method == kDelete) state_->cache.clear();
  return answer;
}

Result<RegisteredSchemaPtr> Client::schema_by_id(int32_t id, std::string_view subject) const {
  return state_->get(with_query(fmt::format("/schemas/ids/{}", id), {{"subject", subject}}),
                     {.id = id});
}

Result<RegisteredSchemaPtr> Client::schema_by_guid(std::string_view guid) const {
  return state_->get(TRY(named_path("schemas/guids", guid)), {.guid = std::string(guid)});
}

Result<RegisteredSchemaPtr> Client::schema_by_version(std::string_view subject, int version,
                                                      Deleted deleted) const {
  const std::string path = with_query(TRY(version_path(subject, version)), {flag(deleted)});
  return version == kLatestVersion ? state_->fetch({kGet, path}, {}) : state_->get(path, {});
}

Result<RegisteredSchemaPtr> Client::register_schema(std::string_view subject,
                                                    const SchemaDefinition& schema,
                                                    Normalize normalize) const {
  return state_->post(with_query(TRY(subject_path(subject)) + "/versions", {flag(normalize)}),
                      subject, schema);
}

Result<RegisteredSchemaPtr> Client::lookup_schema(std::string_view subject,
                                                  const SchemaDefinition& schema,
                                                  Normalize normalize) const {
  return state_->post(with_query(TRY(subject_path(subject)), {flag(normalize)}), subject, schema);
}

Result<Client::Verdict> Client::check_compatibility(std::string_view subject,
                                                    const SchemaDefinition& schema,
                                                    std::optional<int> version) const {
  const std::string target =
      version ? TRY(version_path(subject, *version)) : TRY(subject_path(subject)) + "/versions";
  const std::string body = TRY(client::body_of(schema));
  return read_answer<Verdict>(request(kPost, "/compatibility" + target + "?verbose=true", body));
}

Result<std::vector<RegisteredSchema>> Client::schemas(std::string_view subject_prefix,
                                                      Deleted deleted) const {
  return read_answer<std::vector<RegisteredSchema>>(
      request(kGet, with_query("/schemas", {{"subjectPrefix", subject_prefix}, flag(deleted)})));
}

Result<std::vector<std::string>> Client::subjects(std::string_view prefix, Deleted deleted) const {
  return read_answer<std::vector<std::string>>(
      request(kGet, with_query("/subjects", {{"subjectPrefix", prefix}, flag(deleted)})));
}

Result<std::vector<int>> Client::versions(std::string_view subject, Deleted deleted) const {
  const std::string path = TRY(subject_path(subject)) + "/versions";
  return read_answer<std::vector<int>>(request(kGet, with_query(path, {flag(deleted)})));
}

Result<std::vector<Client::Holder>> Client::holders(int32_t id, Deleted deleted) const {
  return read_answer<std::vector<Holder>>(
      request(kGet, with_query(fmt::format("/schemas/ids/{}/versions", id), {flag(deleted)})));
}

Result<std::vector<int>> Client::referenced_by(std::string_view subject, int version) const {
  const std::string path = TRY(version_path(subject, version)) + "/referencedby";
  return read_answer<std::vector<int>>(request(kGet, path));
}

Result<std::vector<int>> Client::delete_subject(std::string_view subject, Deletion deletion) const {
  const std::string path = with_query(TRY(subject_path(subject)), {flag(deletion)});
  return read_answer<std::vector<int>>(request(kDelete, path));
}

Result<int> Client::delete_version(std::string_view subject, int version, Deletion deletion) const {
  const std::string path = with_query(TRY(version_path(subject, version)), {flag(deletion)});
  return read_answer<int>(request(kDelete, path));
}

Result<Client::Config> Client::config(std::string_view subject) const {
  return read_answer<Config>(
      request(kGet, scope_path("config", subject) + "?defaultToGlobal=true"));
}

Result<void> Client::update_config(std::string_view subject, const Config& changes) const {
  return without_answer(request(kPut, scope_path("config", subject), client::body_of(changes)));
}

Result<void> Client::delete_config(std::string_view subject) const {
  return without_answer(request(kDelete, scope_path("config", subject)));
}

Result<std::string> Client::mode(std::string_view subject) const {
  const std::string path = scope_path("mode", subject) + "?defaultToGlobal=true";
  return TRY(read_answer<client::ModeAnswer>(request(kGet, path))).mode;
}

Result<void> Client::set_mode(std::string_view subject, std::string_view mode, bool force) const {
  const std::string path = with_query(scope_path("mode", subject), {flag("force", force)});
  return without_answer(request(kPut, path, Json(Json::Object{{"mode", mode}}).dump()));
}

Result<void> Client::delete_mode(std::string_view subject) const {
  return without_answer(request(kDelete, scope_path("mode", subject)));
}

Result<std::vector<std::string>> Client::contexts() const {
  return read_answer<std::vector<std::string>>(request(kGet, "/contexts"));
}

Result<void> Client::delete_context(std::string_view context) const {
  return without_answer(request(kDelete, TRY(named_path("contexts", context))));
}

Result<std::vector<Client::Association>> Client::associations(std::string_view topic,
                                                              std::string_view association_type,
                                                              std::string_view cluster_id) const {
  const std::string path =
      TRY(named_path("associations/resources/" + url_escape(cluster_id), topic));
  const Result<std::string> answer = request(
      kGet, with_query(path, {{"resourceType", "topic"}, {"associationType", association_type}}));
  if (!answer && http_status(answer.error().code) == 404) return std::vector<Association>{};
  return read_answer<std::vector<Association>>(answer);
}

}  // namespace cadastre
