#include "auth/secret.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <stdexcept>

#include "base/digest.h"
#include "base/text.h"

namespace cadastre::auth {
namespace {

constexpr std::string_view kSlowPrefix = "scrypt-15-8-1:";
constexpr size_t kSaltDigits = 32;

std::string scrypt(std::string_view password, std::string_view salt) {
  constexpr uint64_t kMostMemory = 64 << 20;
  Sha256 key;
  if (EVP_PBE_scrypt(password.data(), password.size(),
                     reinterpret_cast<const unsigned char*>(salt.data()), salt.size(), 1 << 15, 8,
                     1, kMostMemory, key.data(), key.size()) != 1)
    throw std::runtime_error("OpenSSL could not run scrypt");
  return std::string(kSlowPrefix).append(salt) + ":" + to_hex(as_bytes(key));
}

}  // namespace

std::string make_secret() { return to_hex(random_bytes(32)); }

std::string hash_secret(std::string_view secret) {
  return "sha256:" + to_hex(as_bytes(sha256({secret})));
}

std::string hash_password(std::string_view password) {
  return scrypt(password, to_hex(random_bytes(kSaltDigits / 2)));
}

bool is_slow(std::string_view hash) { return hash.starts_with(kSlowPrefix); }

bool matches_hash(std::string_view secret, std::string_view hash) {
  const std::string computed = is_slow(hash)
                                   ? scrypt(secret, hash.substr(kSlowPrefix.size(), kSaltDigits))
                                   : hash_secret(secret);
  return computed.size() == hash.size() &&
         CRYPTO_memcmp(computed.data(), hash.data(), hash.size()) == 0;
}

}  // namespace cadastre::auth
