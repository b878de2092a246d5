#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "auth/jwks.h"
#include "cadastre/result.h"

namespace cadastre::auth {

struct OidcSettings {
  // Empty means that no token is accepted.
  std::string issuer;
  std::string audience;
  // Empty means the `jwks_uri` of the issuer's discovery document.
  std::string jwks_url;
  std::string groups_claim = "groups";
  // Gives the document at a URL.
  std::function<Result<std::string>(const std::string& url)> fetch;
};

// The issuer's keys come only over HTTPS, or from this machine.
Result<void> validate_key_source(std::string_view url);

struct Token {
  std::string subject;
  std::vector<std::string> groups;
  std::chrono::system_clock::time_point expiry;
};

// Checks the bearer tokens of one issuer. Safe to call from any thread.
class TokenVerifier {
 public:
  // The issuer's keys are fetched again at least this often, so that a withdrawn one stops working.
  static constexpr std::chrono::minutes kKeyLifetime{5};

  explicit TokenVerifier(OidcSettings settings) : settings_(std::move(settings)) {}

  // It may fetch the keys, and so block. An error never quotes the token.
  Result<Token> verify(std::string_view token);

 private:
  Result<std::vector<SigningKey>> keys_named(std::string_view id);
  Result<std::vector<SigningKey>> fetch_keys() const;

  const OidcSettings settings_;
  std::mutex mutex_;
  std::vector<SigningKey> keys_;
  std::chrono::steady_clock::time_point stale_after_;
  std::chrono::steady_clock::time_point next_attempt_;
  bool last_attempt_failed_ = false;
};

}  // namespace cadastre::auth
