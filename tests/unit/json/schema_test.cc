#include <fmt/core.h>

#include "json/helpers.h"

namespace cadastre {
namespace {

using Strings = std::vector<std::string>;

TEST(JsonSchema, StoredAndNormalizedText) {
  const SchemaPtr schema = schema_of(
      "\xEF\xBB\xBF{ \"z\": [0.50, 1e3, 12.5e-9, 1.5E1, -0, 0.0000001],\r\n"
      " \"a\": {\"y\": \"\\u00e9\\/\", \"x\": 1, \"x\": 2} } trailing");
  EXPECT_EQ(schema->text(), R"({"z":[0.50,1E+3,1.25E-8,15,0,1E-7],"a":{"y":"é/","x":2}})");
  const std::string normalized = must(schema->normalized_text());
  EXPECT_EQ(normalized, R"({"a":{"x":2,"y":"é/"},"z":[0.50,1E+3,1.25E-8,15,0,1E-7]})");
  EXPECT_TRUE(schema->equivalent(*schema_of(schema->text())));
  EXPECT_FALSE(schema->equivalent(*schema_of(normalized)));
}

TEST(JsonSchema, RefusesWhatDoesNotLoadUnlessItIsStored) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"{\n  \"type\": \"text\"}", R"(line 2, column 11: "text" is not a type)"},
      {R"({"properties":{"a":{"required":true}}})", "column 32: \"required\" must be a list"},
      {R"({"properties":{"a":"string"}})", "expected a schema"},
      {R"({"exclusiveMaximum":true})", "declare draft 4"},
      {R"({"$schema":"http://json-schema.org/schema#","exclusiveMaximum":1})", "true or false"},
      {R"({"$schema":"https://json-schema.org/draft/2020-12/schema","items":[]})", "prefixItems"},
      {R"({"maxLength":1.5})", "a whole number"},
      {R"({"multipleOf":0})", "must not be zero"},
      {R"({"pattern":"("})", "not a regular expression"},
      {R"({"patternProperties":{"[":{}}})", "not a regular expression"},
      {R"({"$ref":"#/definitions/none"})", "leads to nothing"},
      {R"({"$ref":"#/definitions/a","$defs":{"a":{}}})", "leads to nothing"},
      {R"({"$ref":"#/title","title":"a"})", "leads to a string"},
      {R"({"$ref":"https://example.com/a.json"})", "never fetched"}};
  for (const auto& [text, message] : cases) {
    EXPECT_TRUE(fails_with(json_format().parse(text, {}, {}), ErrorCode::kInvalidSchema, message))
        << text;
    const SchemaPtr stored = must(json_format().parse(text, {}, {Strictness::kStored}));
    EXPECT_TRUE(must(stored->compare_as_reader(*stored, {.harmless_too = true})).empty()) << text;
  }
  for (const std::string_view text : {"", "[]", "\"string\"", "{\"a\":1,}", "/**/{}"})
    EXPECT_TRUE(fails_with(json_format().parse(text, {}, {Strictness::kStored}),
                           ErrorCode::kInvalidSchema, "line 1"));
  EXPECT_TRUE(fails_with(json_format().parse(R"({"not":{"not":{}}})", {}, {.max_depth = 2}),
                         ErrorCode::kInvalidSchema, "limit of 2"));
  EXPECT_TRUE(
      fails_with(json_format().parse(R"({"properties":{"$$a":{}}})", {}, {.validate_fields = true}),
                 ErrorCode::kInvalidSchema, "reserved"));
}

TEST(JsonSchema, AcceptsWhatIsOddButLoads) {
  for (const std::string_view text :
       {"true", R"({"x":1,"format":"shoe size","default":[]})", R"({"minLength":-1,"enum":[]})",
        R"({"oneOf":[]})", R"({"definitions":{"unused":{"type":"text","$ref":"nowhere"}}})",
        R"({"$ref":"#/$defs/a","definitions":{"a":{}}})", R"({"$ref":"#/a b/~1","a b":{"/":{}}})",
        R"({"pattern":"^(?!x)[\\w-.]+\\p{Alpha}[\\p{IsLatin}\\P{Digit}]\\u00e9$"})"})
    EXPECT_EQ(schema_of(text)->text(), text);
}

TEST(JsonSchema, FindsReferencesByNameAddressOrId) {
  const SchemaPtr money = schema_of(
      R"({"$id":"urn:money","definitions":{"cents":{"type":"integer"},"bad":{"type":1}}})");
  struct Case {
    std::string id, ref, name;
  };
  const Case cases[] = {{"", "money.json", "money.json"},
                        {"", "./money.json", "money.json"},
                        {"", "../café crème.json", "../café crème.json"},
                        {"", "urn:money", "anything"},
                        {"https://example.com/a/b.json", "money.json", "money.json"},
                        {"https://example.com/a/b.json", "../m", "https://example.com/m"},
                        {"https://example.com/a/b.json", "https://example.com/a/m", "m"}};
  for (const auto& [id, ref, name] : cases) {
    const SchemaPtr schema = schema_of(
        fmt::format(R"({{"$id":"{}","items":{{"$ref":"{}#/definitions/cents"}}}})", id, ref),
        {{name, "money", 1, money}});
    EXPECT_TRUE(accepts(*schema, "[1]")) << ref;
    EXPECT_FALSE(accepts(*schema, "[1.5]")) << ref;
  }
  const std::vector<Dependency> references{{"m", "money", 1, money}};
  EXPECT_TRUE(fails_with(json_format().parse("{\n\"$ref\":\"m#/definitions/bad\"}", references, {}),
                         ErrorCode::kInvalidSchema, "line 2, column 8: in the schema that"));
}

TEST(JsonSchema, Survey) {
  const Survey named = must(json_format().survey(R"({"$id":"https://example.com/a/order.json",
      "allOf":[{"$ref":"line.json#/x"}, {"$ref":"line.json"}, {"$ref":"inner"}, {"$ref":"#"},
               {"$ref":"http://json-schema.org/draft-07/schema#"}],
      "definitions":{"inner":{"$id":"inner"}}, "const":{"$ref":"data"}})"));
  EXPECT_EQ(named.provides,
            (Strings{"https://example.com/a/order.json", "https://example.com/a/inner"}));
  ASSERT_EQ(named.needs.size(), 1);
  EXPECT_EQ(named.needs[0].name, "https://example.com/a/line.json");
  EXPECT_EQ(named.needs[0].line, 2);
  const Survey plain = must(json_format().survey(R"({"$ref":"../line.json#/x"})"));
  EXPECT_TRUE(plain.provides.empty());
  EXPECT_EQ(plain.needs.at(0).name, "../line.json");
}

constexpr std::string_view kOrder = R"({"title":"Order","type":"object","properties":{
  "email":{"type":["string","null"],"description":"Who pays","confluent:tags":["PII"]},
  "lines":{"type":"array","items":{"type":"object","properties":{"sku":true}}},
  "state":{"$ref":"#/definitions/State"}}, "definitions":{"State":{"enum":["new"]}}})";

TEST(JsonSchema, Outline) {
  const SchemaPtr schema = schema_of(kOrder);
  Strings lines;
  for (const OutlineEntry& entry : schema->outline())
    lines.push_back(entry.path + ": " + entry.type);
  EXPECT_EQ(lines,
            (Strings{"Order: object", "Order.email: string | null", "Order.lines: array<object>",
                     "Order.lines.sku: any", "Order.state: State", "State: enum [\"new\"]"}));
  EXPECT_EQ(schema->outline()[1].doc, "Who pays");
  EXPECT_EQ(schema->top_level_fields(), (Strings{"email", "lines", "state"}));
  EXPECT_EQ(must(schema->record_type("")).name, "Order");
  EXPECT_FALSE(schema->record_type("Line").ok());
}

TEST(JsonSchema, Tags) {
  using enum TaggedEntity::Kind;
  const SchemaPtr schema = schema_of(kOrder);
  const TaggedEntity add[] = {{kRecord, "object", {"SALES"}},
                              {kField, "object.lines.array.object.sku", {"KEY", "KEY"}},
                              {kField, "Order.email", {"MAIL"}}};
  const TaggedEntity remove[] = {{kField, "object.email", {"PII"}}};
  const SchemaPtr tagged = schema_of(must(schema->text_with_tags(add, remove)));
  Strings lines;
  for (const TaggedEntity& entity : tagged->tags())
    for (const std::string& tag : entity.tags) lines.push_back(entity.path + " " + tag);
  EXPECT_EQ(lines,
            (Strings{"object SALES", "object.email MAIL", "object.lines.array.object.sku KEY"}));
  EXPECT_EQ(must(schema->text_with_tags({}, remove)).find("confluent:tags"), std::string::npos);
  EXPECT_EQ(must(schema->text_with_tags(schema->tags(), {})), schema->text());
  const TaggedEntity unknown[] = {{kField, "object.phone", {"PII"}}};
  EXPECT_TRUE(fails_with(schema->text_with_tags(unknown, {}), ErrorCode::kInvalidSchema, "phone"));
}

}  // namespace
}  // namespace cadastre
