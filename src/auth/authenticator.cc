#include "auth/authenticator.h"

#include <algorithm>

#include "auth/secret.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::auth {
namespace {

using Clock = std::chrono::system_clock;

constexpr size_t kMostSessions = 50'000;

Error unauthenticated(std::string message) {
  return {ErrorCode::kUnauthenticated, std::move(message)};
}

Error wrong_key() {
  return unauthenticated("The API key is unknown or revoked, or its secret is wrong.");
}

Grant everything(const std::string& grantee) { return {grantee, Right::kAdmin, "*", "*", "*"}; }

}  // namespace

bool is_bearer(std::string_view authorization) {
  return equals_ignoring_case(authorization.substr(0, authorization.find(' ')), "Bearer");
}

Authenticator::Authenticator(AuthSettings settings)
    : settings_(std::move(settings)), tokens_(settings_.oidc), sessions_(kMostSessions) {}

bool Authenticator::is_open(const Directory& directory) const {
  return !settings_.authenticates() && !directory.locked() &&
         (settings_.loopback_only || settings_.allow_anonymous);
}

Result<CallerPtr> Authenticator::identify(const Credentials& credentials,
                                          const Directory& directory, uint64_t revision,
                                          bool may_block) {
  if (is_open(directory)) return anonymous_caller();
  const Sha256 name = sha256({credentials.authorization, "\n", credentials.certificate});
  std::optional<Proof> proof;
  if (const auto known = sessions_.find(name); known && Clock::now() < (*known)->proof.expiry) {
    const Session& session = **known;
    if (session.revision == revision)
      return session.caller ? Result<CallerPtr>(session.caller) : wrong_key();
    const std::optional<Key> key = directory.key(session.proof.key_id);
    if (session.caller &&
        (session.proof.key_id.empty() || (key && key->hash == session.proof.key_hash)))
      proof = session.proof;
  }
  if (!proof) {
    Result<std::optional<Proof>> proven = prove(credentials, directory, may_block);
    // A client that keeps sending a stale password costs one slow hash, not one each time.
    if (!proven && may_block && !is_bearer(credentials.authorization))
      sessions_.insert(name, std::make_shared<Session>(Session{{}, revision, nullptr}));
    proof = TRY(std::move(proven));
  }
  if (!proof) return CallerPtr();
  CallerPtr caller = caller_for(proof->principal, proof->groups, directory);
  sessions_.insert(name, std::make_shared<Session>(Session{std::move(*proof), revision, caller}));
  return caller;
}

Result<std::optional<Authenticator::Proof>> Authenticator::prove(const Credentials& credentials,
                                                                 const Directory& directory,
                                                                 bool may_block) {
  const std::string_view header = credentials.authorization;
  if (header.empty()) {
    if (!credentials.certificate.empty())
      return Proof{"cert:" + std::string(credentials.certificate)};
    if (settings_.allow_anonymous) return Proof{std::string(kAnonymous)};
    return unauthenticated(
        "This registry needs credentials: an API key as HTTP Basic, a bearer token "
        "or a client certificate.");
  }
  const std::string_view scheme = header.substr(0, header.find(' '));
  const std::string_view value = trim(header.substr(scheme.size()));
  if (equals_ignoring_case(scheme, "Basic")) return prove_basic(value, directory, may_block);
  if (!is_bearer(header))
    return unauthenticated("The Authorization header must be Basic or Bearer.");
  if (!may_block) return std::nullopt;
  Token token = TRY(tokens_.verify(value));
  return Proof{.principal = "oidc:" + token.subject,
               .groups = std::move(token.groups),
               .expiry = std::min(token.expiry, Clock::now() + TokenVerifier::kKeyLifetime)};
}

Result<std::optional<Authenticator::Proof>> Authenticator::prove_basic(std::string_view encoded,
                                                                       const Directory& directory,
                                                                       bool may_block) const {
  const std::string pair = from_base64(encoded).value_or("");
  const size_t colon = pair.find(':');
  if (colon == std::string::npos) return wrong_key();
  const std::string id = pair.substr(0, colon);
  const std::string_view secret = std::string_view(pair).substr(colon + 1);
  if (id == kAdminKeyId && !settings_.admin_secret.empty() &&
      matches_hash(secret, hash_secret(settings_.admin_secret)))
    return Proof{std::string(kAdminKeyId)};
  std::optional<Key> key = directory.key(id);
  if (key && is_slow(key->hash) && !may_block) return std::nullopt;
  if (!key || !matches_hash(secret, key->hash)) return wrong_key();
  return Proof{"user:" + key->user, std::move(key->groups), id, std::move(key->hash)};
}

CallerPtr Authenticator::caller_for(const std::string& principal,
                                    const std::vector<std::string>& groups,
                                    const Directory& directory) const {
  auto caller = std::make_shared<Caller>(Caller{principal});
  std::vector<std::string> grantees{principal};
  for (const std::string& group : groups) grantees.push_back("group:" + group);
  for (const std::string& grantee : grantees) {
    if (grantee == kAdminKeyId || std::ranges::count(settings_.admins, grantee) > 0)
      caller->grants.push_back(everything(grantee));
    for (Grant& grant : directory.grants(grantee)) caller->grants.push_back(std::move(grant));
  }
  return caller;
}

}  // namespace cadastre::auth
