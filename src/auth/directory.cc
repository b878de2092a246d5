#include "auth/directory.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::auth {
namespace {

constexpr std::string_view kKeyPrefix = R"({"keytype":"API_KEY","id":)";
constexpr std::string_view kGrantPrefix = R"({"keytype":"GRANT","grantee":)";
constexpr std::string_view kLockKey = R"({"keytype":"LOCK"})";
constexpr size_t kLongestName = 1024;

Error invalid(std::string message) { return {ErrorCode::kUnprocessable, std::move(message)}; }

Result<void> validate_name(std::string_view what, std::string_view name) {
  const auto is_control = [](unsigned char c) { return c < 0x20 || c == 0x7F; };
  if (!name.empty() && name.size() <= kLongestName && std::ranges::none_of(name, is_control))
    return {};
  return invalid(fmt::format("{} must have 1 to {} bytes and no control character.", quote(what),
                             kLongestName));
}

Result<std::string> read_pattern(const Json& object, std::string_view key) {
  std::string pattern = TRY(string_member(object, key)).value_or(std::string(kEvery));
  TRY(validate_name(key, pattern));
  return pattern;
}

Result<Key> read_stored_key(std::string_view value) {
  const Json object = TRY(parse_json(value));
  Key key = TRY(read_key(object));
  key.hash = TRY(string_member(object, "hash")).value_or("");
  if (const Json* created = object.find("created"))
    key.created_ms = created->to_integer().value_or(0);
  return key;
}

Result<Grant> read_stored_grant(std::string_view key) { return read_grant(TRY(parse_json(key))); }

}  // namespace

Json Key::json() const {
  return Json::Object{{"id", id},
                      {"user", user},
                      {"groups", Json::Array(groups.begin(), groups.end())},
                      {"created", created_ms}};
}

SystemRecord Key::record() const {
  Json value = json();
  value.set("hash", hash);
  return {fmt::format("{}{}}}", kKeyPrefix, quote(id)), value.dump()};
}

Result<Key> read_key(const Json& object) {
  Key key;
  key.id = TRY(string_member(object, "id")).value_or("");
  key.user = TRY(string_member(object, "user")).value_or(key.id);
  key.groups = TRY(strings_member(object, "groups"));
  TRY(validate_name("user", key.user));
  if (!key.id.empty()) TRY(validate_name("id", key.id));
  for (const std::string& group : key.groups) TRY(validate_name("groups", group));
  if (key.id.find(':') != std::string::npos)
    return invalid(
        fmt::format("The id {} has a colon, which HTTP Basic cannot carry.", quote(key.id)));
  return key;
}

Result<void> validate_grantee(std::string_view grantee) {
  TRY(validate_name("grantee", grantee));
  if (grantee == kAnonymous) return {};
  for (const std::string_view kind : {"user:", "group:", "oidc:", "cert:"})
    if (grantee.starts_with(kind) && grantee.size() > kind.size()) return {};
  return invalid(
      fmt::format("The grantee {} must be user:NAME, group:NAME, oidc:SUBJECT, cert:SUBJECT or {}.",
                  quote(grantee), kAnonymous));
}

Result<Grant> read_grant(const Json& object) {
  Grant grant;
  grant.grantee = TRY(string_member(object, "grantee")).value_or("");
  TRY(validate_grantee(grant.grantee));
  const std::optional<Right> right = parse_right(TRY(string_member(object, "right")).value_or(""));
  if (!right) return invalid("\"right\" must be read, write or admin.");
  grant.right = *right;
  grant.registry = TRY(read_pattern(object, "registry"));
  grant.context = TRY(read_pattern(object, "context"));
  if (!grant.context.starts_with('.') && !grant.context.starts_with('*'))
    grant.context.insert(0, 1, '.');
  grant.subject = TRY(read_pattern(object, "subject"));
  if (grant.subject.starts_with(":."))
    return invalid("\"subject\" is a name within a context; give the context in \"context\".");
  return grant;
}

Json grant_json(const Grant& grant) {
  return Json::Object{{"grantee", grant.grantee},
                      {"right", name_of(grant.right)},
                      {"registry", grant.registry},
                      {"context", grant.context},
                      {"subject", grant.subject}};
}

SystemRecord grant_record(const Grant& grant, bool exists) {
  Json key = grant_json(grant);
  key.as_object().insert(key.as_object().begin(), {"keytype", "GRANT"});
  return {key.dump(), exists ? std::optional<std::string>("{}") : std::nullopt};
}

SystemRecord lock_record() { return {std::string(kLockKey), "{}"}; }

bool Directory::locked() const { return records_.find(kLockKey) != nullptr; }

std::optional<Key> Directory::key(std::string_view id) const {
  const std::string* value = records_.find(fmt::format("{}{}}}", kKeyPrefix, quote(id)));
  if (!value) return std::nullopt;
  Result<Key> key = read_stored_key(*value);
  return key ? std::optional(std::move(*key)) : std::nullopt;
}

std::vector<Key> Directory::keys() const {
  std::vector<Key> keys;
  for (const auto& [name, value] : records_.from(kKeyPrefix)) {
    if (!name.starts_with(kKeyPrefix)) break;
    if (Result<Key> key = read_stored_key(value)) keys.push_back(std::move(*key));
  }
  return keys;
}

std::vector<Grant> Directory::grants(std::string_view grantee) const {
  const std::string prefix = std::string(kGrantPrefix) + (grantee.empty() ? "" : quote(grantee));
  std::vector<Grant> grants;
  for (const auto& [name, value] : records_.from(prefix)) {
    if (!name.starts_with(prefix)) break;
    if (Result<Grant> grant = read_stored_grant(name)) grants.push_back(std::move(*grant));
  }
  return grants;
}

bool Directory::has(const Grant& grant) const {
  return records_.find(grant_record(grant, true).key) != nullptr;
}

}  // namespace cadastre::auth
