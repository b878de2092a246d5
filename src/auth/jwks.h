#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cadastre/result.h"

struct evp_pkey_st;

// The public keys that an issuer publishes, and the signatures that they make.
namespace cadastre::auth {

struct SigningKey {
  std::string id;
  // The one algorithm that it may be used with; empty if the issuer names none.
  std::string algorithm;
  std::shared_ptr<evp_pkey_st> key;
};

// Passes over keys that are not for signatures, are of an unknown type, or are too weak.
Result<std::vector<SigningKey>> read_jwks(std::string_view text);

// RS, PS and ES with 256, 384 or 512. Never "none", and never one with a shared secret.
bool is_accepted_algorithm(std::string_view algorithm);

bool signature_is_valid(const SigningKey& key, std::string_view algorithm, std::string_view message,
                        std::string_view signature);

std::optional<std::string> from_base64url(std::string_view text);

}  // namespace cadastre::auth
