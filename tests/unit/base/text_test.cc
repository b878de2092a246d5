#include "base/text.h"

#include <gtest/gtest.h>

#include "base/digest.h"
#include "base/lru_cache.h"

namespace cadastre {
namespace {

TEST(Text, SortsAsJavaDoes) {
  EXPECT_TRUE(Utf16Less{}("\U0001F600", "\uFF21"));
  EXPECT_TRUE(Utf16Less{}("z", "é"));
  EXPECT_TRUE(Utf16Less{}("a", "ab"));
  EXPECT_FALSE(Utf16Less{}("a", "a"));
  for (std::string prefix; prefix.size() < 20; prefix += 'x') {
    EXPECT_TRUE(Utf16Less{}(prefix + "\U0001F600 and more", prefix + "\uFF21 and more"));
    EXPECT_TRUE(Utf16Less{}(prefix, prefix + "a"));
    EXPECT_FALSE(Utf16Less{}(prefix, prefix));
  }
}

TEST(Text, Base64AndHexRoundTrip) {
  std::string bytes;
  for (int size = 0; size < 20; ++size, bytes += static_cast<char>(size * 51)) {
    EXPECT_EQ(from_base64(to_base64(bytes)), bytes);
    EXPECT_EQ(from_hex(to_hex(bytes)), bytes);
  }
  EXPECT_EQ(from_base64("aGk"), "hi");
  EXPECT_EQ(from_base64("a!k="), std::nullopt);
  EXPECT_EQ(from_hex("0g"), std::nullopt);
}

TEST(Text, PrefixSplitsNoCharacter) { EXPECT_EQ(utf8_prefix("aé", 2), "a"); }

TEST(Digest, GivesConfluentsGuid) {
  const Md5 guid = md5({"\"str", "ing\""});
  EXPECT_EQ(to_uuid(guid), "095d71cf-1255-6b9d-5e33-0ad575b3df5d");
  EXPECT_EQ(from_uuid("095D71CF12556B9D5E330AD575B3DF5D"), guid);
}

TEST(LruCache, ForgetsTheLeastRecentlyUsed) {
  LruCache<int, int> cache(2);
  cache.insert(1, 10);
  cache.insert(2, 20);
  EXPECT_EQ(cache.find(1), 10);
  cache.insert(3, 30);
  EXPECT_EQ(cache.find(2), std::nullopt);
  EXPECT_EQ(cache.find(1), 10);
}

}  // namespace
}  // namespace cadastre
