#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

#include <algorithm>

#include "auth/authenticator.h"
#include "base/owned.h"
#include "base/text.h"
#include "fuzz.h"

namespace cadastre::fuzz {
namespace {

std::string to_base64url(std::string_view bytes) {
  std::string text = to_base64(bytes);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

// Signs whatever it is given, so that the claims of a token are reached.
class Issuer {
 public:
  std::string jwks() const {
    BIGNUM* modulus = nullptr;
    EVP_PKEY_get_bn_param(key_.get(), OSSL_PKEY_PARAM_RSA_N, &modulus);
    const Owned<BIGNUM, BN_free> owner(modulus);
    std::string bytes(kKeyBytes, 0);
    BN_bn2bin(modulus, reinterpret_cast<unsigned char*>(bytes.data()));
    return R"({"keys":[{"kty":"RSA","kid":"k","e":"AQAB","n":")" + to_base64url(bytes) + "\"}]}";
  }

  std::string sign(std::string_view message) const {
    const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
    std::string signature(kKeyBytes, 0);
    size_t size = signature.size();
    EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get());
    require(
        EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                       reinterpret_cast<const unsigned char*>(message.data()), message.size()) == 1,
        "the issuer signs");
    return signature;
  }

 private:
  static constexpr unsigned kKeyBytes = 256;
  Owned<EVP_PKEY, EVP_PKEY_free> key_{EVP_RSA_gen(8 * kKeyBytes)};
};

// The keys come from memory: nothing is fetched.
auth::OidcSettings trusting(std::string_view jwks) {
  return {.issuer = "issuer",
          .audience = "cadastre",
          .jwks_url = "https://issuer.invalid/keys",
          .fetch = [jwks = std::string(jwks)](const std::string&) { return jwks; }};
}

void check_token(std::string_view header, std::string_view claims, std::string_view jwks) {
  static const Issuer kIssuer;
  static auth::TokenVerifier verifier(trusting(kIssuer.jwks()));
  const std::string message = to_base64url(header) + "." + to_base64url(claims);
  const std::string signature = kIssuer.sign(message);
  if (const auto token = verifier.verify(message + "." + to_base64url(signature))) {
    const Json json = required(parse_json(claims), "accepted claims are JSON");
    require(json.find("iss") && *json.find("iss") == "issuer" && json.find("exp") &&
                !token->subject.empty(),
            "an accepted token has our issuer, an expiry time and a subject");
  }
  for (const size_t size : {64, 96, 132, 256})
    require(!verifier.verify(message + "." + to_base64url(signature.substr(1, size))),
            "a token with a wrong signature is refused");
  auth::TokenVerifier other(trusting(jwks));
  for (const size_t size : {64, 96, 132, 256})
    require(!other.verify(message + "." + to_base64url(signature.substr(0, size))),
            "a token is refused by the keys of another issuer");
}

void check_directory(std::string_view text) {
  auth::SystemRecords records;
  const Result<Json> json = parse_json(text);
  if (const auto grant = json ? auth::read_grant(*json) : json.error()) {
    const auth::SystemRecord record = auth::grant_record(*grant, true);
    records[record.key] = *record.value;
    require(auth::Directory(records).grants() == std::vector{*grant}, "a stored grant is found");
    require(auth::Caller{"", {*grant}}.may(grant->right,
                                           {grant->registry, grant->context, grant->subject}),
            "a pattern matches its own text");
  }
  if (const auto key = json ? auth::read_key(*json) : json.error()) {
    records[key->record().key] = text;
    (void)auth::Directory(records).keys();
  }
}

void check_authorization(std::string_view authorization) {
  const auth::SystemRecords no_records;
  auth::Authenticator authenticator({.admin_secret = "secret", .oidc = trusting("{}")});
  const auto caller =
      authenticator.identify({authorization}, auth::Directory(no_records), 1, false);
  if (caller && *caller && (*caller)->may(auth::Right::kAdmin, {}))
    require(from_base64(trim(authorization.substr(authorization.find(' ')))) == "admin:secret",
            "only the secret gives the administrator's rights", authorization);
}

}  // namespace

// A key or a grant, an Authorization header, a token's header, its claims, and a key set.
void fuzz_credentials(const Input& input) {
  check_directory(input[0]);
  check_authorization(input[1]);
  (void)auth::validate_key_source(input[1]);
  if (!input[2].empty()) check_token(input[2], input[3], input[4]);
}

}  // namespace cadastre::fuzz
