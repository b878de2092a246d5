#include "base/digest.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "base/text.h"

namespace cadastre {
namespace {

void digest(const EVP_MD* algorithm, std::initializer_list<std::string_view> parts,
            unsigned char* out) {
  thread_local const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(),
                                                                                EVP_MD_CTX_free);
  if (EVP_DigestInit_ex2(context.get(), algorithm, nullptr) != 1)
    throw std::runtime_error("OpenSSL offers no MD5 or no SHA-256; check its configuration");
  for (const std::string_view part : parts)
    EVP_DigestUpdate(context.get(), part.data(), part.size());
  EVP_DigestFinal_ex(context.get(), out, nullptr);
}

}  // namespace

Md5 md5(std::initializer_list<std::string_view> parts) {
  // GUIDs are names, not signatures, so MD5 is asked for outside any FIPS restriction.
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "MD5", "-fips");
  Md5 result;
  digest(algorithm, parts, result.data());
  return result;
}

Sha256 sha256(std::initializer_list<std::string_view> parts) {
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  Sha256 result;
  digest(algorithm, parts, result.data());
  return result;
}

std::string to_uuid(const Md5& bytes) {
  std::string text = to_hex(as_bytes(bytes));
  for (const size_t dash : {8, 13, 18, 23}) text.insert(dash, 1, '-');
  return text;
}

std::optional<Md5> from_uuid(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '-');
  const std::optional<std::string> bytes = from_hex(digits);
  Md5 result;
  if (!bytes || bytes->size() != result.size()) return std::nullopt;
  std::ranges::copy(*bytes, result.begin());
  return result;
}

std::string random_bytes(size_t count) {
  std::string bytes(count, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(count)) != 1)
    throw std::runtime_error("the system's random number generator failed");
  return bytes;
}

std::string random_uuid() {
  Md5 bytes;
  std::ranges::copy(random_bytes(bytes.size()), bytes.begin());
  bytes[6] = (bytes[6] & 0x0F) | 0x40;
  bytes[8] = (bytes[8] & 0x3F) | 0x80;
  return to_uuid(bytes);
}

}  // namespace cadastre
