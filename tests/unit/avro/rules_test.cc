#include <fmt/core.h>

#include "fixtures.h"

namespace cadastre::avro {
namespace {

using Lines = std::vector<std::string>;

Findings findings(const std::string& writer, const std::string& reader,
                  const CompareOptions& options = {}) {
  return must(schema(reader)->compare_as_reader(*schema(writer), options));
}

Lines summary(const Findings& found) {
  Lines lines;
  for (const Finding& finding : found)
    lines.push_back(fmt::format("{} {}", finding.rule, finding.path));
  return lines;
}

std::string field(const std::string& type, const std::string& rest = "") {
  return record("{'name':'a','type':" + type + rest + "}");
}
std::string symbols(const std::string& list, const std::string& rest = "") {
  return "{'type':'enum','name':'E','symbols':[" + list + "]" + rest + "}";
}
std::string fixed(int size) { return fmt::format("{{'type':'fixed','name':'F','size':{}}}", size); }
std::string decimal(int precision, int scale) {
  return fmt::format("{{'type':'bytes','logicalType':'decimal','precision':{},'scale':{}}}",
                     precision, scale);
}
std::string logical(const std::string& type, const std::string& name) {
  return "{'type':'" + type + "','logicalType':'" + name + "'}";
}

struct Refusal {
  std::string writer;
  std::string reader;
  std::string finding;
  std::string info;
  std::string example;
  std::string outcome;
};

void expect_refusal(const Refusal& c, bool by_confluent_too) {
  SCOPED_TRACE(c.finding);
  const Findings found = findings(c.writer, c.reader, {.examples = true});
  ASSERT_EQ(summary(found), Lines{c.finding});
  const Finding& finding = found[0];
  EXPECT_TRUE(finding.breaking);
  EXPECT_EQ(finding.additional_info, c.info);
  EXPECT_NE(finding.message.find("'" + finding.path + "'"), std::string::npos) << finding.message;
  EXPECT_NE(finding.fix, "");
  EXPECT_NE(findings(c.writer, c.reader, {.direction = Direction::kForward}).at(0).fix, "");
  ASSERT_TRUE(finding.example) << finding.why_no_example;
  EXPECT_EQ(finding.example->json, json(c.example));
  EXPECT_EQ(must(schema(c.writer)->decode(finding.example->bytes, {})), json(c.example));
  EXPECT_NE(finding.example->outcome.find(c.outcome), std::string::npos)
      << finding.example->outcome;
  EXPECT_EQ(findings(c.writer, c.reader, {.confluent_verdicts = true}).size(),
            by_confluent_too ? 1U : 0U);
}

TEST(AvroRules, AvrosOwnRefusals) {
  const Refusal cases[] = {
      {record("", "n.A"), record("", "n.B"), "NAME_MISMATCH /name", "expected: n.A", "{}", "fails"},
      {field(fixed(1)), field(fixed(2)), "FIXED_SIZE_MISMATCH /fields/0/type/size",
       "expected: 1, found: 2", "{'a':'a'}", "fails: a: the reader expects 2 bytes"},
      {symbols("'A','C','B'"), symbols("'A'"), "MISSING_ENUM_SYMBOLS /symbols", "[B, C]", "'C'",
       "no symbol \"C\""},
      {record(""), field("'int'"), "READER_FIELD_MISSING_DEFAULT_VALUE /fields/0", "a", "{}",
       "field \"a\""},
      {record(""), field(symbols("'A'", ",'default':'A'")), "TYPE_MISMATCH /fields/0/type",
       "reader type: ENUM not compatible with writer type: RECORD", "{}", "field \"a\""},
      {"{'type':'map','values':'long'}", "{'type':'map','values':'int'}", "TYPE_MISMATCH /values",
       "reader type: INT not compatible with writer type: LONG", "{'key':1}", "expects int"},
      {"['int','null']", "'int'", "TYPE_MISMATCH /1",
       "reader type: INT not compatible with writer type: NULL", "null", "holds null"},
      {"'bytes'", "['null','int']", "MISSING_UNION_BRANCH /",
       "reader union lacking writer type: BYTES", "'a'", "holds bytes"},
      {"['null'," + field("'long'") + "]", "[" + field("'int'") + ",'null']",
       "MISSING_UNION_BRANCH /1", "reader union lacking writer type: RECORD", "{'R':{'a':1}}",
       "fails: a: the reader expects int"},
  };
  for (const Refusal& c : cases) expect_refusal(c, true);
}

TEST(AvroRules, ChangesThatBreakData) {
  const Refusal cases[] = {
      {decimal(6, 2), decimal(6, 4), "DECIMAL_SCALE_CHANGED /scale",
       "expected: bytes (decimal 6,2), found: bytes (decimal 6,4)", "'\\u0004Ò'",
       "reads 0.1234 where 12.34 was written"},
      {decimal(6, 1), decimal(2, 1), "DECIMAL_PRECISION_LOWERED /precision",
       "expected: bytes (decimal 6,1), found: bytes (decimal 2,1)", "'\\u0003ç'", "reads 99.9"},
      {"['null'," + logical("int", "date") + "]",
       "[" + logical("long", "timestamp-millis") + ",'null','double']",
       "TIME_TYPE_CHANGED /0/logicalType", "expected: int (date), found: long (timestamp-millis)",
       "{'int':19723}", "reads 19723 as a timestamp-millis"},
      {record(""), field(symbols("'A'"), ",'default':'B'"), "UNUSABLE_DEFAULT /fields/0/default",
       "a", "{}", "expected a symbol of E"},
      {record(""), field("{'type':'array','items':" + fixed(2) + "}", ",'default':['x']"),
       "UNUSABLE_DEFAULT /fields/0/default", "a", "{}", "expected 2 bytes"},
  };
  for (const Refusal& c : cases) expect_refusal(c, false);
}

TEST(AvroRules, HarmlessChangesAreListedOnlyOnRequest) {
  const std::string ab = record("{'name':'a','type':'int'},{'name':'b','type':'int'}");
  const std::string ba = record("{'name':'b','type':'int'},{'name':'a','type':'int'}");
  const std::tuple<std::string, std::string, Lines> cases[] = {
      {ab, ab, {}},
      {record(""), field("'int'", ",'default':1"), {"FIELD_ADDED /fields/0"}},
      {ab, field("'int'"), {"FIELD_REMOVED /fields/1"}},
      {ab, ba, {"FIELDS_REORDERED /fields"}},
      {field("'int'"),
       record("{'name':'b','type':'int','aliases':['a']}"),
       {"FIELD_RENAMED /fields/0/name", "PROPERTIES_CHANGED /fields/0"}},
      {field("'int'"), field("'double'"), {"TYPE_PROMOTED /fields/0/type"}},
      {"'string'", "'bytes'", {"TYPE_PROMOTED /"}},
      {record("", "x.R"), record("", "y.R"), {"TYPE_RENAMED /name"}},
      {"'long'", logical("long", "timestamp-millis"), {"LOGICAL_TYPE_CHANGED /logicalType"}},
      {decimal(4, 2), decimal(6, 2), {"LOGICAL_TYPE_CHANGED /logicalType"}},
      {symbols("'A','B'"),
       symbols("'A'", ",'default':'A'"),
       {"ENUM_SYMBOLS_CHANGED /symbols", "DEFAULT_CHANGED /default"}},
      {"'int'", "['null','int']", {"UNION_CHANGED /"}},
      {"['int']", "['null','int']", {"UNION_CHANGED /"}},
      {field("'int'"),
       field("'int'", ",'doc':'d','default':1"),
       {"DEFAULT_CHANGED /fields/0/default", "DOC_CHANGED /fields/0/doc"}},
      {field(fixed(2)),
       field(fixed(2), ",'default':'never used'"),
       {"DEFAULT_CHANGED /fields/0/default"}},
  };
  for (const auto& [writer, reader, expected] : cases) {
    EXPECT_EQ(summary(findings(writer, reader)), Lines{});
    const Findings all = findings(writer, reader, {.harmless_too = true});
    EXPECT_EQ(summary(all), expected);
    for (const Finding& finding : all) EXPECT_FALSE(finding.breaking);
  }
}

TEST(AvroRules, AnAliasOfANeighbourIsAmbiguousEvenInAnUnchangedRecord) {
  const std::string text =
      record("{'name':'a','type':'int','aliases':['b']},{'name':'b','type':'int'}");
  EXPECT_EQ(summary(findings(text, text)), Lines{"AMBIGUOUS_FIELD_ALIAS /fields/0"});
}

TEST(AvroRules, AFindingWithoutAnExampleSaysWhy) {
  const CompareOptions examples = {.examples = true};
  const Findings ambiguous = findings(record("{'name':'a','type':'int'},{'name':'b','type':'int'}"),
                                      field("'int'", ",'aliases':['b']"), examples);
  EXPECT_EQ(summary(ambiguous), Lines{"AMBIGUOUS_FIELD_ALIAS /fields/0"});
  const Findings endless = findings(field("'R'"), "'int'", examples);
  const Findings late = findings(
      "'long'", "'int'", {.examples = true, .example_deadline = Deadline(std::chrono::seconds(0))});
  for (const Findings& found : {ambiguous, endless, late}) {
    EXPECT_FALSE(found.at(0).example);
    EXPECT_NE(found.at(0).why_no_example, "");
  }
  EXPECT_FALSE(findings("'long'", "'int'").at(0).example);
}

TEST(AvroRules, LinesAreThoseOfTheNewSchema) {
  const std::string older = record("{'name':'a','type':'int'}");
  const std::string newer = record("\n{'name':'b','type':'int'},\n{'name':'a',\n'type':'string'}");
  const Findings backward = findings(older, newer);
  ASSERT_EQ(backward.size(), 2U);
  EXPECT_EQ(backward[0].line, 2);
  EXPECT_EQ(backward[1].line, 4);
  const Finding forward = findings(newer, older, {.direction = Direction::kForward}).at(0);
  EXPECT_EQ(forward.line, 4);
  EXPECT_EQ(forward.message,
            "The type at path '/fields/0/type' is int in the old schema, which cannot read string "
            "of the new schema.");
}

TEST(AvroRules, ARecursiveTypeIsBlamedOnce) {
  const auto list = [](const std::string& type) {
    return record("{'name':'next','type':['null','R']},{'name':'a','type':'" + type + "'}");
  };
  EXPECT_EQ(summary(findings(list("long"), list("int"))), Lines{"TYPE_MISMATCH /fields/1/type"});
}

TEST(AvroRules, AnyBranchOfTheSameShortNameWillDo) {
  const std::string reader =
      "[" + record("{'name':'a','type':'int'}", "x.R") + "," + record("", "y.R") + "]";
  EXPECT_EQ(summary(findings(record("", "z.R"), reader)), Lines{});
}

// Each type uses the one before it twice, so there are 2^2000 paths to the first.
TEST(AvroRules, SharedTypesAreComparedOnce) {
  const auto ladder = [](const std::string& type) {
    SchemaPtr top = schema(record("{'name':'a','type':'" + type + "'}", "T0"));
    for (int i = 1; i <= 2000; ++i) {
      const std::string fields =
          fmt::format("{{'name':'a','type':'T{0}'}},{{'name':'b','type':'T{0}'}}", i - 1);
      top = schema(record(fields, fmt::format("T{}", i)), {{"below", "below", i, top}});
    }
    return top;
  };
  const SchemaPtr writer = ladder("long");
  const SchemaPtr reader = ladder("int");
  EXPECT_EQ(must(reader->compare_as_reader(*writer, {.examples = true})).size(), 1U);
  EXPECT_FALSE(reader->equivalent(*writer));
  EXPECT_TRUE(fails_with(
      reader->compare_as_reader(*writer, {.deadline = Deadline(std::chrono::seconds(0))}),
      ErrorCode::kComparisonTimedOut));
}

}  // namespace
}  // namespace cadastre::avro
