#include "auth/oidc.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::auth {
namespace {

using namespace std::chrono;

// Tokens with made-up key ids must not make us flood the issuer.
constexpr seconds kLeastTimeBetweenFetches(1);
// How far the issuer's clock may be ahead of ours.
constexpr seconds kClockSkew(60);

Error refused(std::string_view cause) {
  return {ErrorCode::kUnauthenticated, fmt::format("The bearer token {}.", cause)};
}

Result<Json> read_part(std::string_view part) {
  Result<Json> json = parse_json(from_base64url(part).value_or(""));
  if (!json || !json->is_object()) return refused("is not a JWT");
  return json;
}

// A claim may be one string or several.
std::vector<std::string> strings_of(const Json& claims, std::string_view name) {
  const Json* value = claims.find(name);
  if (value && value->is_string()) return {value->as_string()};
  Result<std::vector<std::string>> strings = strings_member(claims, name);
  return strings ? std::move(*strings) : std::vector<std::string>();
}

std::optional<system_clock::time_point> time_of(const Json& claims, std::string_view name) {
  constexpr double kLatestSecond = 9e9;
  const Json* value = claims.find(name);
  if (!value || !value->is_number()) return std::nullopt;
  return system_clock::time_point(
      seconds(static_cast<int64_t>(std::clamp(value->as_double(), 0.0, kLatestSecond))));
}

}  // namespace

Result<void> validate_key_source(std::string_view url) {
  if (url.starts_with("https://")) return {};
  const std::string_view authority =
      url.substr(0, url.find('/', std::string_view("http://").size()));
  for (const std::string_view local : {"http://127.0.0.1", "http://localhost", "http://[::1]"})
    if (authority == local || (authority.starts_with(local) && authority[local.size()] == ':' &&
                               parse_number<int>(authority.substr(local.size() + 1))))
      return {};
  return Error{ErrorCode::kBadInput,
               fmt::format("{} must be an https:// URL, because the issuer's keys come from it",
                           quote(url))};
}

Result<Token> TokenVerifier::verify(std::string_view token) {
  if (settings_.issuer.empty())
    return refused("cannot be checked: this server has no --oidc-issuer");
  const std::vector<std::string_view> parts = split(token, '.');
  if (parts.size() != 3) return refused("is not a JWT");
  const Json header = TRY(read_part(parts[0]));
  const std::string algorithm = string_or_empty(header, "alg");
  if (!is_accepted_algorithm(algorithm) || header.find("crit"))
    return refused("is not signed with an RS, PS or ES algorithm");
  const std::string signature = from_base64url(parts[2]).value_or("");
  const auto signed_it = [&](const SigningKey& key) {
    return signature_is_valid(key, algorithm, token.substr(0, token.rfind('.')), signature);
  };
  if (std::ranges::none_of(TRY(keys_named(string_or_empty(header, "kid"))), signed_it))
    return refused("is not signed by any key of the issuer");

  const Json claims = TRY(read_part(parts[1]));
  if (string_or_empty(claims, "iss") != settings_.issuer) return refused("is from another issuer");
  if (std::ranges::count(strings_of(claims, "aud"), settings_.audience) == 0)
    return refused("is for another audience");
  const auto now = system_clock::now();
  const auto expiry = time_of(claims, "exp");
  if (!expiry || *expiry <= now) return refused(expiry ? "has expired" : "has no expiry time");
  if (time_of(claims, "nbf").value_or(now) > now + kClockSkew) return refused("is not valid yet");
  Token verified{string_or_empty(claims, "sub"), strings_of(claims, settings_.groups_claim),
                 *expiry};
  if (verified.subject.empty()) return refused("has no subject");
  return verified;
}

Result<std::vector<SigningKey>> TokenVerifier::keys_named(std::string_view id) {
  const auto is_named = [&](const SigningKey& key) { return id.empty() || key.id == id; };
  const std::lock_guard lock(mutex_);
  const auto now = steady_clock::now();
  if (now >= next_attempt_ && (now >= stale_after_ || std::ranges::none_of(keys_, is_named))) {
    // While the issuer is down, the keys that we have stay in use.
    Result<std::vector<SigningKey>> fetched = fetch_keys();
    last_attempt_failed_ = !fetched;
    next_attempt_ = steady_clock::now() + kLeastTimeBetweenFetches * (fetched ? 1 : 10);
    if (fetched) {
      keys_ = std::move(*fetched);
      stale_after_ = now + kKeyLifetime;
    } else {
      spdlog::warn("Could not fetch the keys of {}: {}", settings_.issuer, fetched.error().message);
    }
  }
  std::vector<SigningKey> named;
  std::ranges::copy_if(keys_, std::back_inserter(named), is_named);
  if (named.empty() && last_attempt_failed_)
    return Error{ErrorCode::kUnavailable,
                 "The token's issuer is out of reach, so the token cannot be checked."};
  return named;
}

Result<std::vector<SigningKey>> TokenVerifier::fetch_keys() const {
  std::string url = settings_.jwks_url;
  if (url.empty()) {
    const std::string base = settings_.issuer.substr(0, settings_.issuer.find_last_not_of('/') + 1);
    const std::string discovery = TRY(settings_.fetch(base + "/.well-known/openid-configuration"));
    url = string_or_empty(TRY(parse_json(discovery)), "jwks_uri");
  }
  TRY(validate_key_source(url));
  return read_jwks(TRY(settings_.fetch(url)));
}

}  // namespace cadastre::auth
