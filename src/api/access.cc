#include <fmt/core.h>

#include "api/call.h"
#include "auth/secret.h"
#include "base/json_fields.h"
#include "base/try.h"

// API keys and grants.
namespace cadastre::api {
namespace {

using auth::Directory;

// Each takes a tenth of a second to hash.
constexpr size_t kMostImportedKeys = 100;

void add(Draft& draft, auth::SystemRecord record) {
  draft.add(SystemRecordChange{std::move(record.key), std::move(record.value)});
}

Json grants_json(const std::vector<auth::Grant>& grants) {
  Json::Array list;
  for (const auth::Grant& grant : grants) list.push_back(grant_json(grant));
  return list;
}

Result<void> describe_caller(Call& call) {
  const bool open = call.backend.authenticator.is_open(Directory(call.state->system_records()));
  return call.answer(Json::Object{{"principal", call.caller().name},
                                  {"authentication", !open},
                                  {"grants", grants_json(call.caller().grants)}});
}

Result<void> list_keys(Call& call) {
  Json::Array list;
  for (const auth::Key& key : Directory(call.state->system_records()).keys())
    list.push_back(key.json());
  return call.answer(std::move(list));
}

// The first key makes the server ask for credentials, so it must be one that can make more.
Result<void> add_key(Draft& draft, auth::Key key, bool admin,
                     const auth::Authenticator& authenticator) {
  const Directory directory(draft.system_records());
  if (!admin && authenticator.is_open(directory))
    return Error{ErrorCode::kUnprocessable,
                 "The first key turns authentication on, so it must be an administrator's: run "
                 "`cadastre key create USER --admin` first."};
  if (!directory.locked()) add(draft, auth::lock_record());
  key.created_ms = draft.now_ms();
  add(draft, key.record());
  if (admin)
    add(draft, auth::grant_record({"user:" + key.user, auth::Right::kAdmin, "*", "*", "*"}, true));
  return {};
}

Result<void> create_key(Call& call) {
  const Json body = TRY(call.body());
  const bool admin = TRY(bool_member(body, "admin")).value_or(false);
  auth::Key key = TRY(auth::read_key(body));
  const std::string secret = auth::make_secret();
  key.id = "CK" + to_upper(to_hex(random_bytes(8)));
  key.hash = auth::hash_secret(secret);
  call.response().add_header("Cache-Control", "no-store");
  return call.write(
      [=, &authenticator = call.backend.authenticator](Draft& draft) -> Result<std::string> {
        TRY(add_key(draft, key, admin, authenticator));
        Json answer = key.json();
        answer.set("created", draft.now_ms());
        answer.set("secret", secret);
        return answer.dump();
      });
}

Result<void> import_keys(Call& call) {
  const Json body = TRY(call.body());
  const std::span<const Json> given = TRY(array_member(body, "keys"));
  if (given.size() > kMostImportedKeys)
    return Error{ErrorCode::kTooLarge,
                 fmt::format("Import at most {} keys at a time.", kMostImportedKeys)};
  std::vector<auth::Key> keys;
  for (const Json& item : given) {
    auth::Key key = TRY(auth::read_key(item));
    const std::string password = TRY(string_member(item, "password")).value_or("");
    if (key.id.empty() || password.empty())
      return Error{
          ErrorCode::kUnprocessable,
          fmt::format("Key {} of the import needs an \"id\" and a \"password\".", keys.size() + 1)};
    key.hash = auth::hash_password(password);
    keys.push_back(std::move(key));
  }
  return call.write(
      [keys, &authenticator = call.backend.authenticator](Draft& draft) -> Result<std::string> {
        for (const auth::Key& key : keys) TRY(add_key(draft, key, false, authenticator));
        return Json(Json::Object{{"imported", keys.size()}}).dump();
      });
}

Result<void> revoke_key(Call& call) {
  return call.write([id = std::string(call.argument(0))](Draft& draft) -> Result<std::string> {
    const std::optional<auth::Key> key = Directory(draft.system_records()).key(id);
    if (!key) return Error{ErrorCode::kNotFound, "No API key has that id."};
    add(draft, key->tombstone());
    return key->json().dump();
  });
}

Result<void> list_grants(Call& call) {
  return call.answer(
      grants_json(Directory(call.state->system_records()).grants(call.text("grantee"))));
}

Result<void> change_grant(Call& call, const Json& given, bool exists) {
  const auth::Grant grant = TRY(auth::read_grant(given));
  return call.write([grant, exists](Draft& draft) -> Result<std::string> {
    const bool existed = Directory(draft.system_records()).has(grant);
    if (!existed && !exists)
      return Error{ErrorCode::kNotFound, "There is no such grant: " + grant_json(grant).dump()};
    if (existed != exists) add(draft, grant_record(grant, exists));
    return grant_json(grant).dump();
  });
}

Result<void> create_grant(Call& call) { return change_grant(call, TRY(call.body()), true); }

Result<void> revoke_grant(Call& call) {
  Json given = Json::Object();
  for (const std::string_view key : {"grantee", "right", "registry", "context", "subject"})
    if (const auto value = call.target.parameter(key)) given.set(key, *value);
  return change_grant(call, given, false);
}

}  // namespace

void add_access_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(
      routes.end(),
      {
          {kGet, "/cadastre/caller", Access::kCaller, Lane::kInstant, describe_caller},
          {kGet, "/cadastre/keys", Access::kAdminServer, Lane::kListing, list_keys},
          {kPost, "/cadastre/keys", Access::kAdminServer, Lane::kWrite, create_key},
          {kPut, "/cadastre/keys", Access::kAdminServer, Lane::kWrite, import_keys},
          {kDelete, "/cadastre/keys/{id}", Access::kAdminServer, Lane::kWrite, revoke_key},
          {kGet, "/cadastre/grants", Access::kAdminServer, Lane::kListing, list_grants},
          {kPost, "/cadastre/grants", Access::kAdminServer, Lane::kWrite, create_grant},
          {kDelete, "/cadastre/grants", Access::kAdminServer, Lane::kWrite, revoke_grant},
      });
}

}  // namespace cadastre::api
