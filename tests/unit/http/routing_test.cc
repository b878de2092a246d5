#include <gtest/gtest.h>

#include <random>

#include "base/text.h"
#include "expect_result.h"
#include "http/router.h"
#include "http/target.h"

namespace cadastre::http {
namespace {

std::string show(const Target& target) {
  std::string text;
  for (const std::string_view segment : target.segments()) text += "<" + std::string(segment) + ">";
  for (const auto& [name, value] : target.parameters())
    text += "[" + std::string(name) + "|" + std::string(value) + "]";
  return text;
}

TEST(Target, SplitsAndThenDecodesOnce) {
  const std::pair<const char*, const char*> cases[] = {
      {"/", ""},
      {"//subjects//a/", "<subjects><a>"},
      {"/a%2Fb.proto/%252F", "<a/b.proto><%2F>"},
      {"/a+b?c+d=e+f%2B", "<a+b>[c d|e f+]"},
      {"/%3a.eu%3Acaf%C3%A9/café", "<:.eu:café><café>"},
      {"/a?x&&y=&z=1=2&u=/?%26", "<a>[x|][y|][z|1=2][u|/?&]"},
      {"http://host:8081/a?b=c", "<a>[b|c]"},
      {"http://host", ""},
  };
  Target target;
  for (const auto& [text, parts] : cases) {
    must(target.parse(text));
    EXPECT_EQ(show(target), parts) << text;
  }
  must(target.parse("/?a=1&a=2"));
  EXPECT_EQ(target.parameter("a"), "1");
  EXPECT_EQ(target.parameter("b"), std::nullopt);
}

TEST(Target, RefusesBadEscapesAndBytes) {
  Target target;
  for (const char* text : {"/%", "/a%2", "/%zz", "/%-1", "/?a=100%", "/?%g0=1"})
    EXPECT_TRUE(fails_with(target.parse(text), ErrorCode::kBadInput, "%25")) << text;
  for (const char* text : {"/caf%E9", "/caf\xE9", "/?a=%C0%AF", "/%C3/%A9"})
    EXPECT_TRUE(fails_with(target.parse(text), ErrorCode::kBadInput, "UTF-8")) << text;
}

TEST(Target, GivesBackWhateverWasEncoded) {
  const std::string_view alphabet[] = {"a", "/", "%", "+", " ", "?", "&", "=", "é", "😀"};
  std::mt19937 random(1);
  Target target;
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> names(1 + random() % 8);
    std::string path;
    for (std::string& name : names) {
      for (size_t length = 1 + random() % 20; length > 0; --length)
        name += alphabet[random() % std::size(alphabet)];
      path += '/';
      for (const char byte : name) path += '%' + to_hex({&byte, 1});
    }
    must(target.parse(path));
    ASSERT_TRUE(std::ranges::equal(target.segments(), names)) << path;
  }
}

TEST(Router, PrefersLiteralsAndFallsBackOnPlaceholders) {
  using enum Method;
  Router router;
  router.add(kGet, "/", 0);
  router.add(kGet, "/subjects/{s}/versions/{v}", 1);
  router.add(kGet, "/subjects/{s}/versions/latest", 2);
  router.add(kDelete, "/subjects/{s}/versions/{v}", 3);
  router.add(kGet, "/subjects/all/count", 4);
  EXPECT_THROW(router.add(kGet, "/subjects/{x}/versions/{y}", 5), std::logic_error);

  const std::tuple<Method, const char*, const char*> cases[] = {
      {kGet, "/", "0"},
      {kGet, "/subjects/a/versions/7", "1a7"},
      {kGet, "/subjects/a/versions/latest", "2a"},
      {kDelete, "/subjects/a/versions/latest", "3alatest"},
      {kGet, "/subjects/all/versions/7", "1all7"},
      {kGet, "/subjects/all/count", "4"},
      {kPost, "/subjects/a/versions/latest", "only GET, HEAD, DELETE"},
      {kOther, "/", "only GET, HEAD"},
      {kGet, "/subjects/a", "none"},
      {kGet, "/subjects/a/versions/7/more", "none"},
  };
  Target target;
  for (const auto& [method, path, expected] : cases) {
    must(target.parse(path));
    const RouteMatch match = router.match(method, target.segments());
    std::string found = std::to_string(match.route);
    for (const std::string_view argument : match.arguments) found += argument;
    if (match.outcome == RouteMatch::Outcome::kNoSuchPath) found = "none";
    if (match.outcome == RouteMatch::Outcome::kWrongMethod)
      found = "only " + router.allowed_methods(target.segments());
    EXPECT_EQ(found, expected) << path;
  }
}

}  // namespace
}  // namespace cadastre::http
