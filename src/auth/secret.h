#pragma once

#include <string>
#include <string_view>

// Secrets are stored only as hashes.
namespace cadastre::auth {

// 256 random bits as text.
std::string make_secret();

// For a secret from make_secret(), which nobody can guess however fast the hash.
std::string hash_secret(std::string_view secret);
// For a password that a person chose: salted, and slow on purpose.
std::string hash_password(std::string_view password);

bool is_slow(std::string_view hash);
// Takes as long for a near miss as for a far one.
bool matches_hash(std::string_view secret, std::string_view hash);

}  // namespace cadastre::auth
