#include "base/json.h"

#include "expect_result.h"

namespace cadastre {
namespace {

std::string reprinted(std::string_view text, const JsonSyntax& syntax = {}) {
  return must(parse_json(text, syntax)).dump();
}

TEST(Json, KeepsDigitsAndOrder) {
  EXPECT_EQ(reprinted(R"({ "z": 0.10, "a": [1e3, -0, 123456789012345678901234567890, 1e999] })"),
            R"({"z":0.10,"a":[1e3,-0,123456789012345678901234567890,1e999]})");
  EXPECT_EQ(reprinted("-12.50"), "-12.50");
}

TEST(Json, RepeatedKeyKeepsFirstPlaceAndLastValue) {
  EXPECT_EQ(reprinted(R"({"a":1,"b":2,"a":3})"), R"({"a":3,"b":2})");
  std::string large = "{";
  for (int i = 0; i < 100; ++i)
    large += "\"k" + std::to_string(i % 50) + "\":" + std::to_string(i) + ",";
  large.back() = '}';
  const Json value = must(parse_json(large));
  EXPECT_EQ(value.as_object().size(), 50U);
  EXPECT_EQ(value.find("k7")->to_integer(), 57);
}

TEST(Json, EscapesMinimally) {
  EXPECT_EQ(reprinted(R"("\u00e9\/\u001f\n\"")"), R"("é/\u001F\n\"")");
  for (const size_t size : {255, 256, 257, 5000}) {
    const std::string controls(size, '\x01');
    EXPECT_EQ(must(parse_json(quote(controls))).as_string(), controls);
  }
}

TEST(Json, SyntaxOptions) {
  EXPECT_EQ(reprinted("\xEF\xBB\xBF/* a */ [1, // b\r\n 2] // c", {.comments = true}), "[1,2]");
  EXPECT_EQ(reprinted("{} and more", {.trailing_text = true}), "{}");
  EXPECT_TRUE(
      fails_with(parse_json("[[[1]]]", {.max_depth = 2}), ErrorCode::kBadInput, "2 levels"));
}

TEST(Json, ErrorsNamePlaceAndCause) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"{\n  \"é\": 1,}", "line 2, column 10: invalid JSON: remove the comma"},
      {"{'a':1}", "line 1, column 2: invalid JSON: strings take double quotes"},
      {"[1] x", "line 1, column 5: text follows"},
      {"[1", "ends early"},
      {" ", "empty"},
      {"\"caf\xE9 au lait\"", "not UTF-8"},
      {"// no\n1", "comments"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_TRUE(fails_with(parse_json(text), ErrorCode::kBadInput, message)) << text;
}

TEST(Json, FindsValuesInTheirText) {
  const std::string_view text = "{\"a\\\"\": [true, /* \"x\n */ 1.5],\n \"é\": {\"c\": null}}";
  const Json value = must(parse_json(text, {.comments = true}));
  const JsonPositions positions(text);
  const Position number = positions.of(value.find("a\"")->as_array()[1]);
  EXPECT_EQ(std::pair(number.line, number.column), std::pair(2, 5));
  const Position null = positions.of(*value.find("é")->find("c"));
  EXPECT_EQ(std::pair(null.line, null.column), std::pair(3, 13));
}

TEST(Json, ACommentEndsAtItsFirstStarAndSlash) {
  const std::string_view text = R"([/** a **/ 1, /**/ 2, /***/ 3, /****/ "/* **/", /* b */ 4])";
  EXPECT_EQ(must(parse_json(text, {.comments = true})).dump(), R"([1,2,3,"/* **/",4])");
}

TEST(Json, IsUtf8WhateverItsStringsHold) {
  EXPECT_EQ(quote("\xC3\"\xED\xB8\x80é\xF0\x9F"), "\"\uFFFD\\\"\uFFFD\uFFFD\uFFFDé\uFFFD\uFFFD\"");
  const std::string padding(1000, 'a');
  EXPECT_EQ(Json(Json::Array{1, "\xFF" + padding}).dump(), "[1,\"\uFFFD" + padding + "\"]");
}

TEST(Json, EqualityIgnoresMemberOrderOnly) {
  EXPECT_TRUE(must(parse_json(R"({"a":1,"b":[2]})")) == must(parse_json(R"({"b":[2],"a":1})")));
  EXPECT_FALSE(must(parse_json("[1,2]")) == must(parse_json("[2,1]")));
}

}  // namespace
}  // namespace cadastre
