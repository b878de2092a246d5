#include <fmt/core.h>

#include "json/helpers.h"

namespace cadastre {
namespace {

TEST(JsonValidate, BytesAreCompactAndKeepTheirDigits) {
  const SchemaPtr schema = schema_of(R"({"items":{"multipleOf":0.01}})");
  const std::string compact = "[19.990,1e3,123456789012345678901234567890]";
  EXPECT_EQ(must(schema->encode("[ 19.990, 1e3,\n123456789012345678901234567890 ]", {})), compact);
  EXPECT_EQ(must(schema->decode(compact, {})), compact);
  EXPECT_TRUE(fails_with(schema->decode("[1.001]", {}), ErrorCode::kInvalidData, "multipleOf"));
  EXPECT_TRUE(fails_with(schema->decode("[1", {}), ErrorCode::kInvalidData, "ends early"));
}

TEST(JsonValidate, ErrorsNamePlaceKeywordAndCause) {
  struct Case {
    std::string_view keywords, good, bad, message;
  };
  const Case cases[] = {
      {R"("type":"integer")", "1.0", "1.5",
       "at the top level, type: expected integer, but found 1.5"},
      {R"("enum":[{"a":1,"b":2}])", R"({"b":2.0,"a":1})", "3",
       R"(enum: expected one of [{"a":1,"b":2}])"},
      {R"("const":0)", "-0.0", "false", "const: expected 0, but found false"},
      {R"("properties":{"a/b":{"items":{"minimum":1}}})", R"({"a/b":[1]})", R"({"a/b":[1,0]})",
       R"(at "/a~1b/1", minimum: the number must be at least 1, but is 0)"},
      {R"("exclusiveMaximum":1e400)", "9e399", "1e400", "must be below 1E+400"},
      {R"("maxLength":1)", R"("😀")", R"("ab")", "the length must be at most 1, but is 2"},
      {R"("pattern":"^a$")", R"("a")", R"("a\n")", R"("a\n" does not match "^a$")"},
      {R"("pattern":"^(a+)+$")", R"("a")", R"("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab")",
       "backtracks"},
      {R"("required":["a","b"])", R"({"a":1,"b":1})", R"({"a":1})",
       R"(required: the property "b" is missing)"},
      {R"("patternProperties":{"^x":true},"additionalProperties":false)", R"({"x1":1})",
       R"({"y":1})", R"(at "/y", additionalProperties: the schema allows nothing here)"},
      {R"("propertyNames":{"maxLength":1})", R"({"a":1})", R"({"ab":1})",
       R"(at "/ab", propertyNames)"},
      {R"("dependentRequired":{"a":["b"]})", R"({"b":1})", R"({"a":1})", R"("b" is missing)"},
      {R"("dependentSchemas":{"a":{"minProperties":2}})", R"({"b":1})", R"({"a":1})",
       "minProperties"},
      {R"("uniqueItems":true)", "[1,true]", "[1,1.0]", R"(at "/1", uniqueItems)"},
      {R"("contains":{"const":1},"maxContains":1)", "[1,2]", "[1,1]", "maxContains"},
      {R"("prefixItems":[true],"unevaluatedItems":false)", "[1]", "[1,2]",
       R"(at "/1", unevaluatedItems)"},
      {R"("anyOf":[{"properties":{"a":{"const":1}}},true],"unevaluatedProperties":false)",
       R"({"a":1})", R"({"a":2})", R"(at "/a", unevaluatedProperties)"},
      {R"("oneOf":[{"type":"integer"},{"type":"number"}])", "1.5", "1",
       "fits both branch 0 and branch 1"},
      {R"("anyOf":[{"type":"null"},{"type":"array","maxItems":0}])", "[]", "[1]", "maxItems"},
      {R"("anyOf":[{"const":1},{"const":2}])", "2", "3", "3 fits none of the 2 branches"},
      {R"("not":{"const":1})", "2", "1", "not: 1 is excluded"},
      {R"("if":{"minimum":5},"then":{"multipleOf":5})", "3", "7", "a multiple of 5"},
      {R"("$ref":"http://json-schema.org/draft-07/schema#")", R"({"not":{"type":"null"}})",
       R"({"not":{"minItems":-1}})", R"(at "/not/minItems")"},
      {R"("$dynamicAnchor":"n","maxItems":1,"$ref":"list","$defs":{"l":{"$id":"list",
          "$dynamicAnchor":"n","items":{"$dynamicRef":"#n"}}})",
       "[[1]]", "[[1,2]]", R"(at "/0", maxItems)"},
      {R"("if":{"type":"null"},"else":{"$ref":"#"})", "null", "1", "round in a circle"},
  };
  for (const auto& [keywords, good, bad, message] : cases) {
    const SchemaPtr schema = schema_of(fmt::format(
        R"({{"$schema":"https://json-schema.org/draft/2020-12/schema",{}}})", keywords));
    EXPECT_TRUE(accepts(*schema, good)) << keywords;
    EXPECT_TRUE(fails_with(schema->encode(bad, {}), ErrorCode::kInvalidData, message)) << keywords;
  }
}

TEST(JsonValidate, AMissingReferenceIsAnErrorEvenUnderNot) {
  const SchemaPtr stored =
      must(json_format().parse(R"({"not":{"$ref":"gone.json"}})", {}, {Strictness::kStored}));
  EXPECT_TRUE(fails_with(stored->encode("1", {}), ErrorCode::kInvalidData, "is not available"));
}

TEST(JsonValidate, RecursiveUnionsDoNotBlowUp) {
  const SchemaPtr schema = schema_of(R"({"oneOf":[
      {"properties":{"next":{"$ref":"#"},"kind":{"const":1}}},
      {"properties":{"next":{"$ref":"#"},"kind":{"const":2}}}]})");
  std::string document = R"({"kind":1})";
  for (int i = 0; i < 200; ++i) document = fmt::format(R"({{"next":{},"kind":2}})", document);
  EXPECT_TRUE(accepts(*schema, document));
}

// Returns how many documents it checked.
int run_suite_file(const std::filesystem::path& path, std::string_view meta_schema) {
  int checked = 0;
  Json groups = must(parse_json(text_of_file(path)));
  for (Json& group : groups.as_array()) {
    SCOPED_TRACE(path.string() + ": " + group.find("description")->as_string());
    Json& text = *group.find("schema");
    if (text.is_object() && !text.find("$schema")) text.set("$schema", meta_schema);
    const Result<SchemaPtr> schema = json_format().parse(text.dump(), {}, {});
    const bool is_remote = text.dump().find("//localhost:1234") != std::string::npos;
    if (is_remote && (path.stem() == "vocabulary" ||
                      fails_with(schema, ErrorCode::kInvalidSchema, "never fetched")))
      continue;
    EXPECT_TRUE(schema.ok()) << schema.error().message;
    if (!schema) continue;
    for (const Json& test : group.find("tests")->as_array()) {
      ++checked;
      EXPECT_EQ(accepts(**schema, test.find("data")->dump()), test.find("valid")->as_bool())
          << test.find("description")->as_string();
    }
  }
  return checked;
}

TEST(JsonValidate, PassesTheJsonSchemaTestSuite) {
  const std::filesystem::path suite = "../shared/corpus/json-schema-suite";
  if (!exists(suite)) GTEST_SKIP() << suite << " is absent";
  const std::pair<std::string, std::string_view> drafts[] = {
      {"draft4", "http://json-schema.org/draft-04/schema#"},
      {"draft6", "http://json-schema.org/draft-06/schema#"},
      {"draft7", "http://json-schema.org/draft-07/schema#"},
      {"draft2019-09", "https://json-schema.org/draft/2019-09/schema"},
      {"draft2020-12", "https://json-schema.org/draft/2020-12/schema"}};
  for (const auto& [folder, meta_schema] : drafts) {
    int checked = 0;
    for (const auto& file : std::filesystem::directory_iterator(suite / folder))
      checked += run_suite_file(file.path(), meta_schema);
    RecordProperty(folder, checked);
    EXPECT_GT(checked, 500) << folder;
  }
}

}  // namespace
}  // namespace cadastre
