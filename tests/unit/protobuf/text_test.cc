#include <fmt/core.h>

#include "protobuf/schemas.h"

namespace cadastre {
namespace {

constexpr std::string_view kEverything = R"(// A ferry line.
syntax = 'proto2';
service Desk { rpc Book(stream Trip) returns (.ferry.Trip) { option deprecated = true; }
  option deprecated = false; rpc Ask(Trip) returns (stream Trip) {} }
import public "google/protobuf/empty.proto";
import weak "gone.proto";
import "google/protobuf/descriptor.proto";
enum Deck { UPPER = 0x2 [deprecated = true]; option allow_alias = true; LOWER = -1; TOP = 2;
  reserved 5 to max, "HOLD"; }
extend google.protobuf.FieldOptions { optional Fare fare = 50001; }
option java_package = "org." 'ferry';
package ferry;;
message Fare { optional double price = 1; repeated string zones = 2; optional Deck deck = 3; }
message Trip {
  enum Tide { LOW = 0; }
  message Leg { message Pier {} optional Pier from = 1; }
  extensions 100 to 536870911;
  optional group Crew = 7 { required string captain = 1; }
  oneof payer { string card = 5; int64 account = 4; }
  map<string,Leg> legs = 3; /* by name */
  optional string note = 2 [json_name = "n", default = "it's\n\x41\0", deprecated = true];
  optional bytes key = 1 [default = "abc"];
  optional float knots = 6 [(fare) = { zones: "a" zones: "b"; price: 1.50 deck: UPPER }];
  option deprecated = true;
  reserved 9 to 9, 8;
}
)";

TEST(ProtobufText, StoredForm) {
  std::string expected = R"(syntax = "proto2";
package ferry;

import "google/protobuf/descriptor.proto";
import public "google/protobuf/empty.proto";

option java_package = "org.ferry";

message Fare {
  optional double price = 1;
  repeated string zones = 2;
  optional Deck deck = 3;
}
message Trip {
  reserved 9 to 9, 8;

  option deprecated = true;

  map<string, Leg> legs = 3;
  optional string note = 2 [
    deprecated = true,
    default = "it\'s\nA\000",
    json_name = "n"
  ];
  optional bytes key = 1 [default = abc];
  optional float knots = 6 [(fare) = {
    zones: [
      "a",
      "b"
    ],
    price: 1.50,
    deck: UPPER
  }];

  oneof payer {
    string card = 5;
    int64 account = 4;
  }

  optional group Crew = 7 {
    required string captain = 1;
  }

  extensions 100 to max;

  message Leg {
    optional Pier from = 1;
  ~
    message Pier {}
  }
  enum Tide {
    LOW = 0;
  }
}
enum Deck {
  reserved 5 to max, "HOLD";
  option allow_alias = true;
  UPPER = 2 [deprecated = true];
  LOWER = -1;
  TOP = 2;
}

extend google.protobuf.FieldOptions {
  optional Fare fare = 50001;
}

service Desk {
  option deprecated = false;

  rpc Book (stream Trip) returns (.ferry.Trip) {
    option deprecated = true;
  };
  rpc Ask (Trip) returns (stream Trip);
}
)";
  std::erase(expected, '~');  // It guards the indent of a blank line.
  EXPECT_EQ(parsed(kEverything)->text(), expected);
  EXPECT_EQ(parsed(expected)->text(), expected);
  EXPECT_EQ(parsed("message A {}")->text(), "\nmessage A {}\n");
}

TEST(ProtobufText, SavedOnWindows) {
  std::string saved = "\xEF\xBB\xBF// caf\xE9\r\n";
  for (const char c : kEverything) saved += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_TRUE(parsed(saved)->equivalent(*parsed(kEverything)));
  EXPECT_FALSE(parsed("message A {}")->equivalent(*parsed("message B {}")));
}

TEST(ProtobufText, Normalized) {
  const std::string expected = R"(package p;

import "confluent/meta.proto";
import "google/protobuf/descriptor.proto";

message Z {
  reserved 7;
  reserved 8 to 9;
  reserved "old";

  map<string, .p.E> by_name = 1;
  optional double rate = 2 [
    (confluent.field_meta) = {
      doc: "d",
      tags: "one"
    },
    deprecated = true,
    (unknown).x = 31,
    default = 0.00012345
  ];

  oneof first {
    int32 a = 3;
    int32 c = 6;
  }
  oneof second {
    int32 b = 4;
  }
}
message A {}
enum E {
  X = 0;
  Y = 1;
}

extend .google.protobuf.FileOptions {
  optional int32 one = 50001;
  optional int32 two = 50002;
}
)";
  const SchemaPtr schema = parsed(R"(syntax = "proto2"; package p;
    import "google/protobuf/descriptor.proto"; import "confluent/meta.proto";
    import "confluent/meta.proto";
    extend google.protobuf.FileOptions { optional int32 two = 50002; }
    extend google.protobuf.FileOptions { optional int32 one = 50001; }
    enum E { Y = 1; X = 0; }
    message Z {
      reserved "old", 8 to 9, 7 to 7;
      oneof none {} oneof second { int32 b = 4; } oneof first { int32 c = 6; int32 a = 3; }
      optional double rate = 2 [default = 1.23450e-4, (unknown).x = 0x1F, deprecated = true,
        (.confluent.field_meta) = { tags: ["one"], rules: [] }, (confluent.field_meta).doc = "d"];
      repeated ByNameEntry by_name = 1;
      message ByNameEntry { option map_entry = true; optional string key = 1; optional E value = 2; }
    }
    message A {})");
  EXPECT_EQ(must(schema->normalized_text()), expected);
  EXPECT_EQ(must(parsed(expected)->normalized_text()), expected);
}

TEST(ProtobufText, NormalizingKeepsNumbersExact) {
  const std::pair<const char*, const char*> cases[] = {
      {"1.0", "1"},
      {"-.50", "-0.5"},
      {"1e+3", "1000"},
      {"010", "8"},
      {"0.0", "0"},
      {"-inf", "-inf"},
      {"1e99999", "1e99999"},
      {"100", "100"},
      {"5.", "5"},
      {"E1", "E1"},
      {"0xFFFFFFFFFFFFFFFF", "18446744073709551615"}};
  for (const auto& [written, plain] : cases)
    EXPECT_EQ(must(parsed(fmt::format("option x = {};", written))->normalized_text()),
              fmt::format("\noption x = {};\n", plain));
}

TEST(ProtobufText, NormalizingDropsAnEmptyListAtAnyDepth) {
  for (const char* list : {"[]", "[[]]", "[[[]]]"})
    EXPECT_EQ(must(parsed(fmt::format("option (x) = {{ a: {} b: 1 }};", list))->normalized_text()),
              "\noption (x) = {\n  b: 1\n};\n");
}

TEST(ProtobufText, IgnoreExtensions) {
  const SchemaPtr schema = parsed(R"(message A { extensions 5; extend A { optional int32 e = 5; }
    optional int32 a = 1 [(mine) = 1, (confluent.field_meta).doc = "d"]; })");
  EXPECT_EQ(must(schema->render("ignore_extensions")),
            "\nmessage A {\n  optional int32 a = 1 [(confluent.field_meta).doc = \"d\"];\n}\n");
  EXPECT_EQ(must(schema->render("resolved")), schema->text());
}

TEST(ProtobufText, Refusals) {
  struct Case {
    std::string text;
    const char* error;
    Strictness from = Strictness::kStored;
  };
  std::string deep;
  for (int i = 0; i < 100000; ++i) deep += "message A {";
  const Case cases[] = {
      {proto3("message A {\n  int32 a = 1\n}"), "line 4, column 1: expected \";\" but found \"}\""},
      {"message A {", "line 1, column 12: expected \"}\" but found the end"},
      {"package p; syntax = \"proto3\";", "must be the first"},
      {"syntax = \"proto4\";", "not \"proto4\""},
      {"edition = \"2023\";", "editions are not supported"},
      {"message A { int32 a = 1; }", "needs a label"},
      {proto3("message A { required int32 a = 1; }"), "cannot be required"},
      {proto3("message A { repeated map<int32, A> a = 1; }"), "takes no label"},
      {proto3("message A { map<float, A> a = 1; }"), "a map's key"},
      {proto3("message A { int32 a = 99999999999; }"), "not a 32-bit integer"},
      {proto3("message Caf\xC3\xA9 {}"), "line 2, column 12: expected \"{\" but found a character"},
      {"option a = \"b;", "no closing quote"},
      {"/* a", "no closing"},
      {"\xFF\xFEm", "UTF-16"},
      {"nonsense", "line 1, column 1: expected message"},
      {R"({"type":"string"})", "expected message"},
      {deep, "limit of 256 levels"},
      {"option a = " + std::string(100000, '['), "limit of 256 levels"},
      {"message " + std::string(9000, 'A') + " {}", "limit of 8192"},
      {"message A {} enum A {}", "\"A\" is defined twice", Strictness::kValid},
      {"service S {} service S {}", "\"S\" is defined twice", Strictness::kValid},
      {"service S { rpc R(B) returns (B); }", "\"B\" is not defined", Strictness::kValid},
      {proto3("import \"b.proto\"; message A { B b = 1; }"), "no reference is named \"b.proto\"",
       Strictness::kValid},
      {proto3("message A { int32 a = 1; oneof o { int32 b = 1; } }"), "has the number 1, as \"a\"",
       Strictness::kNew},
      {proto3("message A { int32 a = 1; int32 a = 2; }"), "defined twice", Strictness::kNew},
      {proto3("message A { reserved 1 to 9, 2; int32 a = 5; }"), "a number that", Strictness::kNew},
      {proto3("message A { reserved 'a'; int32 a = 5; }"), "a name that", Strictness::kNew},
      {proto3("enum E { reserved 1; A = 0; B = 1; }"), "has reserved", Strictness::kNew},
  };
  for (const Case& c : cases) {
    for (const Strictness level : {Strictness::kStored, Strictness::kValid, Strictness::kNew}) {
      const auto result = try_parse(c.text, {.strictness = level});
      if (level < c.from) {
        EXPECT_TRUE(result) << c.error;
      } else {
        EXPECT_TRUE(fails_with(result, ErrorCode::kInvalidSchema, c.error));
      }
    }
  }
}

TEST(ProtobufText, OnlyValidateFieldsAsksLibprotobuf) {
  for (const char* body : {"enum E { A = 1; }", "message A { int32 a = 19000; }",
                           "message A { map<string, Gone> a = 1; }", "message A-b {}",
                           "enum E { X = 0; } enum F { X = 0; }"}) {
    EXPECT_TRUE(try_parse(proto3(body))) << body;
    EXPECT_TRUE(
        fails_with(try_parse(proto3(body), {.validate_fields = true}), ErrorCode::kInvalidSchema))
        << body;
  }
  must(try_parse(kEverything, {.validate_fields = true}));
}

TEST(ProtobufText, NamesResolveFromTheInsideOut) {
  const Dependency outer = dependency("o.proto", proto3("package a; message T {} message U {}"));
  const SchemaPtr schema = parsed(proto3(R"(package a.b; message T {}
      message M { message T {} T inner = 1; b.T own = 2; .a.T far = 3; U u = 4;
                  google.type.Money money = 5; })"),
                                  {outer});
  const std::string text = must(schema->normalized_text());
  for (const char* field :
       {".a.b.M.T inner", ".a.b.T own", ".a.T far", ".a.U u", ".google.type.Money money"})
    EXPECT_NE(text.find(field), std::string::npos) << field;
}

TEST(ProtobufText, AReferenceReplacesABuiltInFile) {
  const Dependency own =
      dependency("google/type/date.proto", proto3("package google.type; message Day {}"));
  EXPECT_TRUE(try_parse(proto3("message A { google.type.Day d = 1; }"), {}, {own}));
  EXPECT_FALSE(try_parse(proto3("message A { google.type.Date d = 1; }"), {}, {own}));
}

TEST(ProtobufText, Survey) {
  const Survey survey = must(protobuf_format().survey(
      proto3("import \"google/type/date.proto\";\nimport \"b.proto\"; message A { B b = 1; }")));
  ASSERT_EQ(survey.needs.size(), 1U);
  EXPECT_EQ(survey.needs[0].name, "b.proto");
  EXPECT_EQ(survey.needs[0].line, 3);
}

TEST(ProtobufText, RecordTypes) {
  const SchemaPtr schema = parsed(kEverything);
  EXPECT_EQ(must(schema->record_type("")).name, "ferry.Fare");
  EXPECT_EQ(must(schema->record_type("ferry.Trip.Leg.Pier")).path, (MessagePath{1, 0, 0}));
  EXPECT_EQ(must(schema->record_type("Trip")).name, "ferry.Trip");
  EXPECT_TRUE(fails_with(schema->record_type("Tr"), ErrorCode::kInvalidData, "ferry.Fare"));
  EXPECT_EQ(must(parsed("package p; enum E { A = 0; }")->record_type("")).name, "p.E");
  const SchemaPtr forwarding = parsed("import public 'f.proto';", {{"f.proto", "f", 1, schema}});
  EXPECT_EQ(must(forwarding->record_type("")).name, "ferry.Fare");
}

TEST(ProtobufText, OutlineAndTags) {
  const SchemaPtr schema = parsed(proto3(R"(package p; message A {
    option (confluent.message_meta).doc = "An a.";
    repeated string s = 1 [(confluent.field_meta).tags = "PII", (confluent.field_meta).tags = "X"];
    message B { oneof o { int32 n = 1; } } enum E { Z = 0; } })"));
  std::string outline;
  for (const OutlineEntry& entry : schema->outline())
    outline += fmt::format("{}:{}:{}:{} ", entry.path, entry.type, entry.doc, entry.tags.size());
  EXPECT_EQ(outline,
            "A:message:An a.:0 A.s:repeated string::2 A.B:message::0 A.B.n:int32::0 A.E:enum::0 ");
  EXPECT_EQ(schema->top_level_fields(), std::vector<std::string>{"s"});

  using Kind = TaggedEntity::Kind;
  const TaggedEntity add[] = {{Kind::kRecord, ".p.A", {"R"}}, {Kind::kField, "A.B.n", {"N", "N"}}};
  const TaggedEntity remove[] = {{Kind::kField, "A.s", {"X"}}};
  const SchemaPtr edited = parsed(must(schema->text_with_tags(add, remove)));
  std::string tags;
  for (const TaggedEntity& entity : edited->tags())
    for (const std::string& tag : entity.tags) tags += entity.path + "=" + tag + " ";
  EXPECT_EQ(tags, "A=R A.s=PII A.B.n=N ");
  EXPECT_EQ(edited->outline()[0].doc, "An a.");
  EXPECT_NE(edited->text().find("import \"confluent/meta.proto\";"), std::string::npos);

  const TaggedEntity unknown[] = {{Kind::kField, "A.gone", {"X"}}};
  EXPECT_TRUE(fails_with(schema->text_with_tags(unknown, {}), ErrorCode::kInvalidSchema, "A.gone"));
}

}  // namespace
}  // namespace cadastre
