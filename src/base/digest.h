#pragma once

#include <array>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace cadastre {

using Md5 = std::array<unsigned char, 16>;
using Sha256 = std::array<unsigned char, 32>;

// Each hashes its parts as if they were one string.
Md5 md5(std::initializer_list<std::string_view> parts);
Sha256 sha256(std::initializer_list<std::string_view> parts);

template <size_t kSize>
std::string_view as_bytes(const std::array<unsigned char, kSize>& digest) {
  return {reinterpret_cast<const char*>(digest.data()), kSize};
}

struct DigestHash {
  size_t operator()(const auto& digest) const {
    size_t hash = 0;
    std::memcpy(&hash, digest.data(), sizeof hash);
    return hash;
  }
};

// Sixteen bytes as lower-case 8-4-4-4-12 hex digits.
std::string to_uuid(const Md5& bytes);
// Takes either case, with or without the dashes.
std::optional<Md5> from_uuid(std::string_view text);

// From the operating system's generator: fit for secrets.
std::string random_bytes(size_t count);
std::string random_uuid();

}  // namespace cadastre
