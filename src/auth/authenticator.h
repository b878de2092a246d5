#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "auth/caller.h"
#include "auth/directory.h"
#include "auth/oidc.h"
#include "base/digest.h"
#include "base/lru_cache.h"

namespace cadastre::auth {

struct AuthSettings {
  // Before authentication is set up, it opens the server beyond loopback. After, it lets requests
  // without credentials in, with the grants of "anonymous".
  bool allow_anonymous = false;
  // If set, the secret of the key "admin", which may do everything and is in no store.
  std::string admin_secret;
  // Grantees who may do everything, whatever the store says.
  std::vector<std::string> admins;
  OidcSettings oidc;
  bool client_certificates = false;
  bool loopback_only = true;

  // Whether these settings alone set up authentication.
  bool authenticates() const {
    return !admin_secret.empty() || !oidc.issuer.empty() || client_certificates;
  }
};

inline constexpr std::string_view kAdminKeyId = "admin";

struct Credentials {
  std::string_view authorization;  // The header.
  std::string_view certificate;    // The subject of a verified one.
};

bool is_bearer(std::string_view authorization);

// Tells who is calling. Safe to call from any thread.
class Authenticator {
 public:
  explicit Authenticator(AuthSettings settings);

  const AuthSettings& settings() const { return settings_; }

  // Whether every caller may do everything, because no authentication is set up.
  bool is_open(const Directory& directory) const;

  // `revision` changes whenever `directory` does. Unless `may_block`, the caller is null where the
  // check is slow: a password or a token that has not been seen lately.
  Result<CallerPtr> identify(const Credentials& credentials, const Directory& directory,
                             uint64_t revision, bool may_block);

  // A principal with its own grants and those of its groups.
  CallerPtr caller_for(const std::string& principal, const std::vector<std::string>& groups,
                       const Directory& directory) const;

 private:
  // What credentials have been shown to prove.
  struct Proof {
    std::string principal;
    std::vector<std::string> groups;
    // A stored key's proof lasts while the key has this hash.
    std::string key_id;
    std::string key_hash;
    std::chrono::system_clock::time_point expiry = std::chrono::system_clock::time_point::max();
  };
  struct Session {
    Proof proof;
    uint64_t revision;
    CallerPtr caller;  // Null for a wrong password.
  };

  Result<std::optional<Proof>> prove(const Credentials& credentials, const Directory& directory,
                                     bool may_block);
  Result<std::optional<Proof>> prove_basic(std::string_view encoded, const Directory& directory,
                                           bool may_block) const;

  const AuthSettings settings_;
  TokenVerifier tokens_;
  // By the hash of the credentials.
  LruCache<Sha256, std::shared_ptr<const Session>, DigestHash> sessions_;
};

}  // namespace cadastre::auth
