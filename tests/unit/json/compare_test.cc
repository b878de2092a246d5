#include <fmt/core.h>

#include <functional>

#include "base/text.h"
#include "json/helpers.h"

namespace cadastre {
namespace {

// In rule-cases.jsonl, "backward" and "forward" list every finding as "RULE path". A mark in front
// says that it breaks: "!" always, and "?" unless lenient. "+" is a refusal of our own, and "~" one
// that LENIENT does not make. "no_example" names a direction in which no document breaks.
void check_case(const Json& test, const CompareOptions& options) {
  const bool backward = options.direction == Direction::kBackward;
  const SchemaPtr writer = schema_of(test.find(backward ? "old" : "new")->dump());
  const SchemaPtr reader = schema_of(test.find(backward ? "new" : "old")->dump());
  std::vector<std::string> expected;
  for (const Json& entry : test.find(backward ? "backward" : "forward")->as_array()) {
    std::string text = entry.as_string();
    if (text[0] == '~' && options.lenient) continue;
    if (text[0] == '~') text[0] = '+';
    if (text[0] == '+' && options.confluent_verdicts) continue;
    if (text[0] == '?' && options.lenient) text.erase(0, 1);
    if (text[0] == '?' || text[0] == '+') text[0] = '!';
    if (text[0] == '!' || options.harmless_too) expected.push_back(text);
  }
  std::vector<std::string> found;
  for (const Finding& finding : must(reader->compare_as_reader(*writer, options))) {
    found.push_back(
        fmt::format("{}{} {}", finding.breaking ? "!" : "", finding.rule, finding.path));
    EXPECT_NE(finding.message.find("'" + finding.path + "'"), std::string::npos) << finding.message;
    EXPECT_EQ(finding.fix.empty(), !finding.breaking);
    EXPECT_EQ(finding.line, 1);
    EXPECT_EQ(finding.direction, options.direction);
    const bool wanted = options.examples && finding.breaking;
    const Json* none = test.find("no_example");
    const bool exists = !none || *none != Json(backward ? "backward" : "forward");
    EXPECT_EQ(finding.example.has_value(), wanted && exists) << finding.why_no_example;
    EXPECT_EQ(!finding.why_no_example.empty(), wanted && !exists);
    if (finding.example) expect_proof(*writer, *reader, *finding.example);
  }
  EXPECT_EQ(found, expected);
}

TEST(JsonCompare, EveryRuleInBothDirections) {
  const std::string cases = text_of_file("tests/unit/json/rule-cases.jsonl");
  for (const std::string_view line : split(trim(cases), '\n')) {
    const Json test = must(parse_json(line));
    for (const Direction direction : {Direction::kBackward, Direction::kForward}) {
      SCOPED_TRACE(test.find("name")->as_string() +
                   (direction == Direction::kBackward ? ", backward" : ", forward"));
      check_case(test, {.direction = direction});
      check_case(test, {.direction = direction, .confluent_verdicts = true});
      check_case(test, {.direction = direction, .lenient = true, .harmless_too = true});
      check_case(test, {.direction = direction, .harmless_too = true, .examples = true});
    }
  }
}

TEST(JsonCompare, WordsAndLinesAreAboutTheNewSchema) {
  const std::string loose = "{\"properties\": {\"a\":\n{\"maxLength\": 9}}}";
  const std::string tight = "{\"properties\": {\"a\": {\r\n\r\n\"maxLength\": 5}}}";
  const Finding backward = compare(loose, tight).at(0);
  EXPECT_EQ(backward.message,
            "The maxLength at path '#/properties/a/maxLength' is 5 in the new schema, which "
            "refuses values that 9 in the old schema allows.");
  EXPECT_EQ(backward.fix, "Set maxLength back to 9, or loosen it.");
  EXPECT_EQ(backward.line, 3);
  const Finding forward = compare(loose, tight, {.direction = Direction::kForward}).at(0);
  EXPECT_EQ(forward.fix, "Set maxLength back to 5, or tighten it.");
  EXPECT_EQ(forward.line, 2);
}

TEST(JsonCompare, NamesTheCauseInsideACombination) {
  const Finding finding =
      compare(R"({"type":"string","enum":["a","b"]})", "{\"type\":\"string\",\n\"enum\":[\"a\"]}")
          .at(0);
  EXPECT_TRUE(finding.message.ends_with(
      R"(: the enum at path '#/enum' allows "b" in the old schema but not in the new schema.)"))
      << finding.message;
  EXPECT_EQ(finding.fix, R"(Keep "b" in the enum.)");
  EXPECT_EQ(finding.line, 2);
}

TEST(JsonCompare, SeesAChangeInAReferencedSchema) {
  const auto order = [](std::string_view price) {
    return schema_of("{\"properties\":\n{\"price\":{\"$ref\":\"price.json\"}}}",
                     {{"price.json", "price", 1, schema_of(price)}});
  };
  const Findings findings =
      must(order(R"({"type":"integer"})")->compare_as_reader(*order(R"({"type":"number"})"), {}));
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].path, "#/properties/price");
  EXPECT_EQ(findings[0].line, 2);
}

std::string repeated(int count, const std::function<std::string(int)>& item) {
  std::string text;
  for (int i = 0; i < count; ++i) text += (i > 0 ? "," : "") + item(i);
  return text;
}

// A schema for each limit; a larger limit allows more.
void expect_only_tightening_breaks(const std::function<std::string(int limit)>& schema) {
  const SchemaPtr tight = schema_of(schema(1));
  const SchemaPtr loose = schema_of(schema(2));
  EXPECT_TRUE(must(loose->compare_as_reader(*tight, {})).empty());
  EXPECT_EQ(must(tight->compare_as_reader(*loose, {.examples = true})).size(), 1);
}

TEST(JsonCompare, LongChainsOfReferences) {
  constexpr int kLength = 10'000;
  for (const std::string_view link :
       {R"({{"$ref":"#/$defs/{}"}})", R"({{"properties":{{"a":{{"$ref":"#/$defs/{}"}}}}}})",
        R"({{"anyOf":[{{"$ref":"#/$defs/{}"}}]}})"}) {
    const std::string links = repeated(kLength, [&](int i) {
      return fmt::format("\"{}\":{}", i, fmt::format(fmt::runtime(link), i + 1));
    });
    expect_only_tightening_breaks([&](int limit) {
      return fmt::format(R"({{"$ref":"#/$defs/0","$defs":{{{},"{}":{{"maxLength":{}}}}}}})", links,
                         kLength, limit);
    });
  }
}

TEST(JsonCompare, UnionsThatAllReferToEachOther) {
  constexpr int kCount = 16;
  const std::string all =
      repeated(kCount, [](int i) { return fmt::format(R"({{"$ref":"#/$defs/{}"}})", i); });
  expect_only_tightening_breaks([&](int limit) {
    return fmt::format(R"({{"anyOf":[{}],"$defs":{{{}}}}})", all, repeated(kCount, [&](int i) {
                         return fmt::format(
                             R"("{0}":{{"properties":{{"next":{{"anyOf":[{1}]}},)"
                             R"("kind":{{"const":{0}}},"note":{{"maxLength":{2}}}}}}})",
                             i, all, i == kCount - 1 ? limit : 1);
                       }));
  });
}

TEST(JsonCompare, LargeUnionsInAnotherOrder) {
  constexpr int kCount = 3000;
  expect_only_tightening_breaks([&](int limit) {
    return fmt::format(R"({{"oneOf":[{}]}})", repeated(kCount, [&](int i) {
                         return fmt::format(
                             R"({{"type":"object","required":["kind"],"properties":)"
                             R"({{"kind":{{"const":{}}},"note":{{"maxLength":{}}}}}}})",
                             limit == 1 ? i : kCount - 1 - i, limit);
                       }));
  });
}

TEST(JsonCompare, FindsOneOverlapInALargeUnion) {
  const std::string branches = repeated(2000, [](int i) {
    return fmt::format(R"({{"type":"integer","minimum":{0},"maximum":{0}}})", i);
  });
  const Findings findings =
      compare(fmt::format(R"({{"oneOf":[{}]}})", branches),
              fmt::format(R"({{"oneOf":[{},{{"const":1999}}]}})", branches), {.examples = true});
  EXPECT_EQ(findings.at(0).example.value().json, "1999");
}

TEST(JsonCompare, LargeEnums) {
  const auto numbers = [](int count) {
    return fmt::format(R"({{"type":"integer","enum":[{}]}})",
                       repeated(count, [](int i) { return std::to_string(i); }));
  };
  const Findings findings = compare(numbers(30'001), numbers(30'000), {.examples = true});
  EXPECT_EQ(findings.at(0).example.value().json, "30000");
}

TEST(JsonCompare, ReferencesInACircleEnd) {
  const std::string circle = R"({"$ref":"#/$defs/a","$defs":{"a":{"$ref":"#"}}})";
  EXPECT_TRUE(compare(R"({"type":"string"})", circle).empty());
  EXPECT_EQ(compare(circle, R"({"type":"string"})", {.examples = true}).size(), 1);
}

TEST(JsonCompare, EachExampleShowsItsOwnFinding) {
  const Findings findings =
      compare(R"({"properties":{"a":{"type":"integer"},"b":{"format":"date"}},"required":["b"]})",
              R"({"properties":{"a":{"type":"integer","maximum":9},"b":{"maxLength":4}}})",
              {.examples = true});
  ASSERT_EQ(findings.size(), 2);
  EXPECT_EQ(findings[0].example.value().json, R"({"a":10,"b":"2020-01-01"})");
  EXPECT_EQ(findings[0].example.value().outcome,
            R"(fails: at "/a", maximum: the number must be at most 9, but is 10)");
  EXPECT_EQ(findings[1].example.value().json, R"({"b":"2020-01-01"})");
}

TEST(JsonCompare, TheExampleDeadlineLeavesTheVerdictAlone) {
  const Findings findings =
      compare(R"({"type":"object"})", R"({"type":"object","required":["a"],"maxProperties":1})",
              {.examples = true, .example_deadline = Deadline(std::chrono::seconds(0))});
  ASSERT_EQ(findings.size(), 2);
  for (const Finding& finding : findings) {
    EXPECT_FALSE(finding.example);
    EXPECT_EQ(finding.why_no_example, "The time for making examples ran out.");
  }
}

TEST(JsonCompare, AHugeExampleIsNotBuilt) {
  for (const std::string_view keyword : {"Length", "Items", "Properties"}) {
    const auto at_most = [&](std::string_view n) {
      return fmt::format(R"({{"max{}":{}}})", keyword, n);
    };
    EXPECT_EQ(compare(at_most("2e12"), at_most("1e12"), {.examples = true}).at(0).why_no_example,
              "The search for an example reached its limit.");
  }
}

TEST(JsonCompare, GivesUpAtTheDeadline) {
  const CompareOptions options{.deadline = Deadline(std::chrono::seconds(0))};
  EXPECT_TRUE(fails_with(schema_of("{}")->compare_as_reader(*schema_of("false"), options),
                         ErrorCode::kComparisonTimedOut));
}

}  // namespace
}  // namespace cadastre
