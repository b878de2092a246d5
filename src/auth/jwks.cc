#include "auth/jwks.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>

#include <algorithm>

#include "base/json_fields.h"
#include "base/owned.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::auth {
namespace {

template <auto kFree, typename T>
auto owned(T* pointer) {
  return Owned<T, kFree>(pointer);
}

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

BIGNUM* big_number(std::string_view bytes) {
  return BN_bin2bn(bytes_of(bytes), static_cast<int>(bytes.size()), nullptr);
}

std::string bytes_member(const Json& jwk, std::string_view key) {
  return from_base64url(string_or_empty(jwk, key)).value_or("");
}

// Null if the members make no key.
std::shared_ptr<EVP_PKEY> public_key(const Json& jwk) {
  const std::string type = string_or_empty(jwk, "kty");
  const auto modulus = owned<BN_free>(big_number(bytes_member(jwk, "n")));
  const auto exponent = owned<BN_free>(big_number(bytes_member(jwk, "e")));
  const std::string curve = string_or_empty(jwk, "crv");
  const std::string point = '\x04' + bytes_member(jwk, "x") + bytes_member(jwk, "y");
  const auto builder = owned<OSSL_PARAM_BLD_free>(OSSL_PARAM_BLD_new());
  if (type == "RSA" && BN_num_bits(modulus.get()) >= 2048) {
    OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
    OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  } else if (type == "EC" && (curve == "P-256" || curve == "P-384" || curve == "P-521")) {
    OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, curve.c_str(), 0);
    OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                     point.size());
  } else {
    return nullptr;
  }
  const auto parameters = owned<OSSL_PARAM_free>(OSSL_PARAM_BLD_to_param(builder.get()));
  const auto context =
      owned<EVP_PKEY_CTX_free>(EVP_PKEY_CTX_new_from_name(nullptr, type.c_str(), nullptr));
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) != 1 ||
      EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get()) != 1)
    return nullptr;
  return {key, EVP_PKEY_free};
}

// A token has an ECDSA signature as two numbers side by side; OpenSSL takes them in DER.
std::string ecdsa_der(std::string_view signature) {
  const auto numbers = owned<ECDSA_SIG_free>(ECDSA_SIG_new());
  const size_t half = signature.size() / 2;
  ECDSA_SIG_set0(numbers.get(), big_number(signature.substr(0, half)),
                 big_number(signature.substr(half)));
  std::string der(i2d_ECDSA_SIG(numbers.get(), nullptr), '\0');
  auto* out = reinterpret_cast<unsigned char*>(der.data());
  i2d_ECDSA_SIG(numbers.get(), &out);
  return der;
}

}  // namespace

std::optional<std::string> from_base64url(std::string_view text) {
  std::string standard(text);
  std::ranges::replace(standard, '-', '+');
  std::ranges::replace(standard, '_', '/');
  return from_base64(standard);
}

Result<std::vector<SigningKey>> read_jwks(std::string_view text) {
  const Json set = TRY(parse_json(text));
  std::vector<SigningKey> keys;
  for (const Json& jwk : TRY(array_member(set, "keys")))
    if (auto key = public_key(jwk); key && string_or_empty(jwk, "use") != "enc")
      keys.push_back({string_or_empty(jwk, "kid"), string_or_empty(jwk, "alg"), std::move(key)});
  ERR_clear_error();
  return keys;
}

bool is_accepted_algorithm(std::string_view algorithm) {
  return algorithm.size() == 5 &&
         (algorithm.starts_with("RS") || algorithm.starts_with("PS") ||
          algorithm.starts_with("ES")) &&
         (algorithm.ends_with("256") || algorithm.ends_with("384") || algorithm.ends_with("512"));
}

bool signature_is_valid(const SigningKey& key, std::string_view algorithm, std::string_view message,
                        std::string_view signature) {
  const bool elliptic = algorithm.starts_with("ES");
  if (!is_accepted_algorithm(algorithm) || (!key.algorithm.empty() && key.algorithm != algorithm) ||
      !EVP_PKEY_is_a(key.key.get(), elliptic ? "EC" : "RSA"))
    return false;
  const std::string hash = "SHA" + std::string(algorithm.substr(2));
  const std::string encoded = elliptic ? ecdsa_der(signature) : std::string(signature);
  const auto context = owned<EVP_MD_CTX_free>(EVP_MD_CTX_new());
  EVP_PKEY_CTX* options = nullptr;
  const bool valid = EVP_DigestVerifyInit_ex(context.get(), &options, hash.c_str(), nullptr,
                                             nullptr, key.key.get(), nullptr) == 1 &&
                     (!algorithm.starts_with("PS") ||
                      EVP_PKEY_CTX_set_rsa_padding(options, RSA_PKCS1_PSS_PADDING) == 1) &&
                     EVP_DigestVerify(context.get(), bytes_of(encoded), encoded.size(),
                                      bytes_of(message), message.size()) == 1;
  ERR_clear_error();
  return valid;
}

}  // namespace cadastre::auth
