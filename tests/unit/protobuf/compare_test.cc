#include <fmt/core.h>

#include <algorithm>

#include "protobuf/schemas.h"
#include "schema/finding_list.h"

namespace cadastre {
namespace {

// Breaking findings are marked with "!".
std::string summary(const Findings& findings) {
  std::string text;
  for (const Finding& finding : findings)
    text += fmt::format("{}{}{} {}", text.empty() ? "" : ", ", finding.breaking ? "!" : "",
                        finding.rule, finding.path);
  return text;
}

std::string in2(std::string_view fields) { return fmt::format("message M {{ {} }}", fields); }
std::string in3(std::string_view fields) { return proto3(in2(fields)); }

struct Case {
  std::string writer;
  std::string reader;
  const char* findings;
  // Of the first breaking finding: "RECORD OUTCOME", or "" if it can have none.
  const char* example = nullptr;
};

const Case kConfluentCases[] = {
    {"package a;", "package b;", "!PACKAGE_CHANGED #/", ""},
    {"message A {}", "message B {} message A {}", "MESSAGE_MOVED #/A, MESSAGE_ADDED #/B"},
    {in2("message A {}"), in2(""), "!MESSAGE_REMOVED #/M/A", ""},
    {"enum A { X = 0; }", "enum B { X = 0; }", "ENUM_REMOVED #/A, ENUM_ADDED #/B"},
    {"enum E { A = 0; B = 1; }", "enum E { Z = 0; C = 2; }",
     "ENUM_CONST_CHANGED #/E/0, ENUM_CONST_REMOVED #/E/1, ENUM_CONST_ADDED #/E/2"},
    {in3("int32 a = 1; int32 b = 2;"), in3("int64 z = 1; int32 c = 3;"),
     "FIELD_NAME_CHANGED #/M/1, FIELD_REMOVED #/M/2, FIELD_ADDED #/M/3"},
    {in2(""), in2("required int32 a = 1;"), "!REQUIRED_FIELD_ADDED #/M/1",
     "{} fails: required fields are missing: a"},
    {in2("required int32 a = 1;"), in2(""), "!REQUIRED_FIELD_REMOVED #/M/1", ""},
    {in3("string a = 1;"), in3("M a = 1;"), "!FIELD_KIND_CHANGED #/M/1",
     R"({"a":"a"} fails: the bytes do not parse as M)"},
    {in3("map<string, bool> a = 1;"),
     in3("repeated P a = 1; message P { string k = 1; bool v = 2; }"),
     "!FIELD_KIND_CHANGED #/M/1, MESSAGE_ADDED #/M/P", ""},
    {in3("string a = 1;"), in3("double a = 1;"), "!FIELD_SCALAR_KIND_CHANGED #/M/1",
     R"({"a":"a"} reads {})"},
    {in3("sint32 a = 1;"), in3("int32 a = 1;"), "!FIELD_SCALAR_KIND_CHANGED #/M/1",
     R"({"a":1} reads {"a":2})"},
    {in3("map<string, float> a = 1;"), in3("map<string, double> a = 1;"),
     "!FIELD_SCALAR_KIND_CHANGED #/M/1", R"({"a":{"a":1.5}} reads {"a":{"a":0}})"},
    {in3("string a = 1; int32 e = 2; enum E { Z = 0; }"),
     in3("bytes a = 1; E e = 2; enum E { Z = 0; }"), ""},
    {in3("repeated AEntry a = 1; message AEntry { option map_entry = true; string key = 1; M value "
         "= 2; }"),
     in3("map<string, .M> a = 1;"), ""},
    {in3("A a = 1; message A { bool x = 1; } message B { bool y = 1; }"),
     in3("B a = 1; message A { bool x = 1; } message B { bool y = 1; }"),
     "!FIELD_NAMED_TYPE_CHANGED #/M/1", ""},
    {in3("google.type.Date a = 1;"), in3("google.protobuf.Timestamp a = 1;"),
     "!FIELD_NAMED_TYPE_CHANGED #/M/1", R"({"a":{"day":1}} reads {"a":"1970-01-01T00:00:00Z"})"},
    {in2("repeated int32 a = 1;"), in2("optional int32 a = 1;"),
     "!FIELD_NUMERIC_LABEL_CHANGED #/M/1", R"({"a":[1,2]} reads {"a":2})"},
    {in2("required int32 a = 1;"), in2("optional int32 a = 1;"),
     "!FIELD_NUMERIC_LABEL_CHANGED #/M/1", ""},
    {in3("int32 a = 1;"), in3("repeated int32 a = 1;"), ""},
    {in2("optional string a = 1;"), in2("repeated string a = 1;"),
     "FIELD_STRING_OR_BYTES_LABEL_CHANGED #/M/1"},
    {in2("optional group G = 1 { optional int32 x = 1; }"), in2(""), ""},
    {in3("bool a = 1;"), in3("oneof o { bool a = 1; bool b = 2; }"), "ONEOF_ADDED #/M/o"},
    {in3("oneof o { bool a = 1; }"), in3(""), "ONEOF_REMOVED #/M/o"},
    {in3("oneof o { bool a = 1; bool b = 2; }"),
     in3("bool b = 2; oneof o { bool a = 1; bool c = 3; }"),
     "ONEOF_FIELD_MOVED_TO_TOP_LEVEL #/M/2, ONEOF_FIELD_ADDED #/M/o/3"},
    {in3("oneof o { bool a = 1; bool b = 2; }"), in3("oneof o { bool a = 1; }"),
     "!ONEOF_FIELD_REMOVED #/M/o/2", R"({"b":true} reads {})"},
    {in3("oneof o { bool a = 1; }"), in3("oneof p { float a = 1; }"),
     "!FIELD_SCALAR_KIND_CHANGED #/M/p/1, ONEOF_REMOVED #/M/o, ONEOF_ADDED #/M/p",
     R"({"a":true} reads {})"},
    {in3("bool a = 1; bool b = 2;"), in3("oneof o { bool a = 1; bool b = 2; }"),
     "ONEOF_ADDED #/M/o, !MULTIPLE_FIELDS_MOVED_TO_ONEOF #/M/o",
     R"({"a":true,"b":true} reads {"b":true})"},
    {in3("bool a = 1; oneof o { bool b = 2; }"), in3("oneof o { bool a = 1; bool b = 2; }"),
     "ONEOF_FIELD_ADDED #/M/o/1, !FIELD_MOVED_TO_EXISTING_ONEOF #/M/o",
     R"({"a":true,"b":true} reads {"b":true})"},
    {in3("oneof o { bool a = 1; } oneof p { bool b = 2; }"),
     in3("oneof o { bool a = 1; bool b = 2; }"),
     "ONEOF_REMOVED #/M/p, !FIELD_MOVED_TO_EXISTING_ONEOF #/M/o",
     R"({"a":true,"b":true} reads {"b":true})"},
    {in3("map<int32, L> ls = 1; message L { string s = 1; }"),
     in3("map<int32, L> ls = 1; message L { bool s = 1; }"), "!FIELD_SCALAR_KIND_CHANGED #/M/L/1",
     R"({"ls":{"0":{"s":"a"}}} reads {"ls":{"0":{}}})"},
    {in3("message L { string s = 1; }"), in3("message L { bool s = 1; }"),
     "!FIELD_SCALAR_KIND_CHANGED #/M/L/1", R"({"s":"a"} reads {} (the record's type is M.L))"},
};

// Confluent calls these compatible.
const Case kDataCases[] = {
    {in3("int32 a = 1;"), in3("int32 a = 2;"), "!FIELD_NUMBER_CHANGED #/M/1",
     R"({"a":1} reads {})"},
    {in3("int32 a = 1; int32 b = 2;"), in3("int32 a = 2; int32 b = 1;"),
     "!FIELD_NUMBER_CHANGED #/M/1, !FIELD_NUMBER_CHANGED #/M/2", R"({"a":1} reads {"b":1})"},
    {in3("int32 a = 1;"), in3("reserved 1; string a = 2;"), ""},
    {in3("E e = 1; enum E { Z = 0; A = 1; }"), in3("E e = 1; enum E { Z = 0; B = 1; A = 2; }"),
     "!ENUM_CONST_NUMBER_CHANGED #/M/E/1", R"({"e":"A"} reads {"e":"B"})"},
    {in3("E e = 1; enum E { A = 0; }"), in3("E e = 1; enum E { Z = 0; A = 1; }"),
     "!ENUM_CONST_NUMBER_CHANGED #/M/E/0", R"({"e":"A"} reads {"e":"Z"})"},
    {"enum E { A = 1; }", "enum E { A = 2; }", "!ENUM_CONST_NUMBER_CHANGED #/E/1", ""},
    {"enum E { A = 1; }", "enum E { reserved 1; A = 2; }", ""},
    {in3("int64 a = 1;"), in3("int32 a = 1;"), "!FIELD_INTEGER_NARROWED #/M/1",
     R"({"a":"9223372036854775807"} reads {"a":-1})"},
    {in3("fixed32 a = 1;"), in3("sfixed32 a = 1;"), "!FIELD_INTEGER_NARROWED #/M/1",
     R"({"a":4294967295} reads {"a":-1})"},
    {in3("int32 a = 1;"), in3("bool a = 1;"), "!FIELD_INTEGER_NARROWED #/M/1",
     R"({"a":2} reads {"a":true})"},
    {in3("int32 a = 1; bool b = 2; uint32 c = 3;"), in3("uint32 a = 1; int32 b = 2; int64 c = 3;"),
     ""},
    {in3("repeated int32 a = 1;"), in3("int32 a = 1;"), "!FIELD_REPEATED_TO_SINGULAR #/M/1",
     R"({"a":[1,2]} reads {})"},
    {in2("repeated string a = 1;"), in2("optional string a = 1;"),
     "!FIELD_REPEATED_TO_SINGULAR #/M/1", R"({"a":["a","b"]} reads {"a":"b"})"},
    {in2("optional string a = 1; required bool b = 2;"),
     in2("required string a = 1; required bool b = 2;"), "!FIELD_OPTIONAL_TO_REQUIRED #/M/1",
     R"({"b":true} fails: required fields are missing: a)"},
};

void expect_case(const Case& c, CompareOptions options) {
  SCOPED_TRACE(c.writer + " -> " + c.reader);
  options.examples = true;
  const Findings findings = must(parsed(c.reader)->compare_as_reader(*parsed(c.writer), options));
  EXPECT_EQ(summary(findings), c.findings);
  const auto finding = std::ranges::find(findings, true, &Finding::breaking);
  if (finding == findings.end()) return;
  EXPECT_NE(finding->message.find("'" + finding->path + "'"), std::string::npos);
  EXPECT_FALSE(finding->fix.empty());
  const auto& example = finding->example;
  EXPECT_EQ(example ? example->json + " " + example->outcome : "", c.example);
  EXPECT_EQ(finding->why_no_example.empty(), example.has_value());
}

TEST(ProtobufCompare, ConfluentsRules) {
  for (const Case& c : kConfluentCases) {
    expect_case(c, {.confluent_verdicts = true, .harmless_too = true});
    expect_case(c, {.direction = Direction::kForward, .harmless_too = true});
  }
}

TEST(ProtobufCompare, ChangesThatBreakData) {
  for (const Case& c : kDataCases) {
    expect_case(c, {});
    expect_case({c.writer, c.reader, ""}, {.confluent_verdicts = true});
  }
}

TEST(ProtobufCompare, WordsAndLinesAreTheNewSchemasInBothDirections) {
  const SchemaPtr before = parsed(in3("string a = 1; int32 b = 2;"));
  const SchemaPtr after = parsed(in3("\n\nbool a = 1; reserved 2; int32 b = 3;"));
  for (const Findings& findings :
       {must(after->compare_as_reader(*before, {})),
        must(before->compare_as_reader(*after, {.direction = Direction::kForward}))}) {
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].message,
              "At '#/M/1', field \"a\" is string in the old schema and bool in the new one.");
    EXPECT_EQ(findings[0].fix,
              "Keep \"a\" as string, and add a field with a new name and number for the bool.");
    EXPECT_EQ(findings[0].line, 4);
    EXPECT_FALSE(findings[0].example);
  }
}

TEST(ProtobufCompare, ImportedTypesThatFieldsUse) {
  const auto loaf = [](std::string_view mill, std::string_view unused) {
    const std::string flour = proto3(fmt::format(
        "package b; message Flour {{ Flour more = 1; Mill mill = 2; }} message Mill {{ {} }} "
        "message Unused {{ {} }}",
        mill, unused));
    return parsed(proto3("import 'f.proto';\nmessage Loaf { b.Flour flour = 1; }"),
                  {dependency("f.proto", flour)});
  };
  const SchemaPtr before = loaf("string s = 1;", "string s = 1;");
  EXPECT_EQ(summary(must(loaf("string s = 1;", "bool s = 1;")->compare_as_reader(*before, {}))),
            "");
  const Findings findings =
      must(loaf("bool s = 1;", "")->compare_as_reader(*before, {.examples = true}));
  EXPECT_EQ(summary(findings),
            "!FIELD_SCALAR_KIND_CHANGED #/Loaf/1/2/1, !FIELD_NAMED_TYPE_CHANGED #/Loaf/1/2, "
            "!FIELD_NAMED_TYPE_CHANGED #/Loaf/1, !FIELD_NAMED_TYPE_CHANGED #/Loaf/1/1");
  for (const Finding& finding : findings) {
    EXPECT_EQ(finding.line, 3);
    EXPECT_EQ(finding.example.value().json, R"({"flour":{"mill":{"s":"a"}}})");
  }
}

TEST(ProtobufCompare, ALongChainOfImportedMessages) {
  const auto chain = [](std::string_view last) {
    std::string text = proto3("");
    for (int i = 0; i < 10000; ++i) text += fmt::format("message C{} {{ C{} c = 1; }}", i, i + 1);
    text += fmt::format("message C10000 {{ {} c = 1; }}", last);
    return parsed(in3("C0 c = 1;"), {dependency("c.proto", text)});
  };
  const Findings findings = must(chain("bool")->compare_as_reader(*chain("string"), {}));
  ASSERT_EQ(findings.size(), FindingList::kMostFindings);
  EXPECT_LT(findings.front().path.size(), 1000U);
  EXPECT_TRUE(FindingList::is_cut_short(findings));
}

TEST(ProtobufCompare, Deadlines) {
  const SchemaPtr before = parsed(in3("string a = 1;"));
  const SchemaPtr after = parsed(in3("bool a = 1;"));
  const Deadline past(std::chrono::seconds(-1));
  EXPECT_TRUE(fails_with(after->compare_as_reader(*before, {.deadline = past}),
                         ErrorCode::kComparisonTimedOut));
  const Findings findings =
      must(after->compare_as_reader(*before, {.examples = true, .example_deadline = past}));
  EXPECT_NE(findings.at(0).why_no_example.find("ran out"), std::string::npos);
}

}  // namespace
}  // namespace cadastre
