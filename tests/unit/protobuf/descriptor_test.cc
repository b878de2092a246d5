#include <fmt/core.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/text_format.h>

#include "base/text.h"
#include "protobuf/schemas.h"
#include "schema/protobuf/descriptors.h"

namespace cadastre {
namespace {

namespace pb = google::protobuf;

std::string base64_descriptor(const std::string& text_format) {
  pb::FileDescriptorProto descriptor;
  EXPECT_TRUE(pb::TextFormat::ParseFromString(text_format, &descriptor));
  return to_base64(descriptor.SerializeAsString());
}

pb::FileDescriptorProto served(const SchemaPtr& schema) {
  pb::FileDescriptorProto descriptor;
  EXPECT_TRUE(descriptor.ParseFromString(from_base64(must(schema->render("serialized"))).value()));
  return descriptor;
}

// As protoc describes a map that is declared before a nested message.
constexpr char kBasket[] = R"(name: "basket.proto" package: "shop" syntax: "proto3"
  message_type { name: "Basket"
    field { name: "tags" number: 1 label: LABEL_REPEATED type: TYPE_MESSAGE
            type_name: ".shop.Basket.TagsEntry" }
    field { name: "note" number: 2 label: LABEL_OPTIONAL type: TYPE_STRING json_name: "note"
            oneof_index: 1 proto3_optional: true }
    field { name: "card" number: 3 label: LABEL_OPTIONAL type: TYPE_INT64 oneof_index: 0 }
    nested_type { name: "TagsEntry" options { map_entry: true }
      field { name: "key" number: 1 label: LABEL_OPTIONAL type: TYPE_STRING }
      field { name: "value" number: 2 label: LABEL_OPTIONAL type: TYPE_INT32 } }
    nested_type { name: "Line" }
    oneof_decl { name: "payer" } oneof_decl { name: "_note" }
    reserved_range { start: 4 end: 5 } reserved_range { start: 20 end: 24 } }
  enum_type { name: "E" value { name: "Z" number: 0 } reserved_range { start: 4 end: 5 } })";

TEST(ProtobufDescriptors, AreStoredAsText) {
  EXPECT_EQ(parsed(base64_descriptor(kBasket))->text(),
            "syntax = \"proto3\";\npackage shop;\n\nmessage Basket {\n"
            "  reserved 4;\n  reserved 20 to 23;\n\n"
            "  repeated .shop.Basket.TagsEntry tags = 1;\n"
            "  optional string note = 2 [json_name = \"note\"];\n\n"
            "  oneof payer {\n    int64 card = 3;\n  }\n\n"
            "  message TagsEntry {\n    option map_entry = true;\n  \n"
            "    string key = 1;\n    int32 value = 2;\n  }\n  message Line {}\n}\n"
            "enum E {\n  reserved 4 to 5;\n  Z = 0;\n}\n");
}

TEST(ProtobufDescriptors, KeepTheirMessageIndexes) {
  const SchemaPtr schema = parsed(base64_descriptor(kBasket));
  pb::DescriptorPool pool;
  const pb::FileDescriptor* file = pool.BuildFile(served(schema));
  ASSERT_NE(file, nullptr);
  const pb::Descriptor& line = *file->message_type(0)->nested_type(1);
  EXPECT_EQ(line.name(), "Line");
  EXPECT_EQ(must(proto::schema_text_of(*file)), schema->text());
  EXPECT_EQ(must(schema->record_type("Basket.Line")).path, (MessagePath{0, 1}));
  EXPECT_EQ(must(proto::prototype_of(*schema, {0, 1}))->GetTypeName(), "shop.Basket.Line");
  const SchemaPtr normalized = parsed(must(schema->normalized_text()));
  EXPECT_EQ(must(normalized->record_type("Basket.Line")).path, (MessagePath{0, 0}));
}

TEST(ProtobufDescriptors, MapEntriesAreNamedAsProtocDoesAndComeLast) {
  const pb::FileDescriptorProto descriptor =
      served(parsed(proto3("import 'gone.proto'; message A { map<string, B> tags = 1; message B {} "
                           "map<int32, int32> saved_cards = 2; }")));
  pb::DescriptorPool pool;
  const pb::FileDescriptor* file = pool.BuildFile(descriptor);
  ASSERT_NE(file, nullptr);
  EXPECT_EQ(file->name(), "default");
  EXPECT_EQ(file->message_type(0)->nested_type(0)->name(), "B");
  EXPECT_EQ(file->message_type(0)->nested_type(1)->name(), "TagsEntry");
  EXPECT_EQ(file->message_type(0)->nested_type(2)->name(), "SavedCardsEntry");
}

TEST(ProtobufDescriptors, CustomOptionsSurviveBothWays) {
  const Dependency checks = dependency("checks.proto", R"(package checks;
    import "google/protobuf/descriptor.proto";
    enum Level { LOW = 0; HIGH = -3; }
    message Text { extensions 100 to 199; }
    message Checks { optional Text text = 1; repeated sint32 steps = 2; optional float ratio = 3;
      optional Level level = 4; optional fixed64 big = 5; optional bytes raw = 6; }
    extend Text { optional string rule = 100; }
    extend google.protobuf.FieldOptions { optional Checks checks = 61011; repeated int32 n = 61012; })");
  const SchemaPtr schema = parsed(R"(import "checks.proto"; import "confluent/meta.proto";
    option java_package = "x"; option optimize_for = CODE_SIZE;
    message A {
      optional bytes lot = 1 [(checks.checks).text.(checks.rule) = "v7", (checks.n) = -1,
        (checks.checks).steps = -2, (checks.checks).steps = 3, (checks.checks).ratio = 0.1,
        (checks.checks).level = HIGH, (checks.checks).big = 18446744073709551615,
        (checks.checks).raw = "\377\0", (checks.n) = 2, default = "a \376",
        (confluent.field_meta) = { params: { key: "k" value: "v" } tags: ["a", "b"] }];
      repeated group Part = 2 { optional int32 size = 1 [default = 0x10, debug_redact = true]; } })",
                                  {checks});
  const SchemaPtr back = parsed(must(schema->render("serialized")), {checks});
  EXPECT_EQ(must(back->normalized_text()), must(schema->normalized_text()));

  // libprotobuf's own reading of the option bytes.
  const pb::Message* record = must(proto::prototype_of(*schema, {0}));
  const std::string described = record->GetDescriptor()->DebugString();
  for (const char* part : {"[checks.rule]: \"v7\"", "steps: -2", "ratio: 0.1", "level: HIGH",
                           "big: 18446744073709551615", "key: \"k\""})
    EXPECT_NE(described.find(part), std::string::npos) << part << described;
  EXPECT_EQ(must(proto::schema_text_of(*record->GetDescriptor()->file())), back->text());
}

TEST(ProtobufDescriptors, ImportWhatTheyUse) {
  const auto descriptor = served(parsed(proto3("message A { google.type.Date d = 1; }")));
  ASSERT_EQ(descriptor.dependency_size(), 1);
  EXPECT_EQ(descriptor.dependency(0), "google/type/date.proto");
}

TEST(ProtobufDescriptors, EveryBuiltInFileLoads) {
  const std::pair<const char*, const char*> folders[] = {
      {"google/protobuf",
       "any api descriptor duration empty field_mask source_context struct timestamp type "
       "wrappers"},
      {"google/type",
       "calendar_period color date datetime dayofweek decimal expr fraction interval latlng money "
       "month phone_number postal_address quaternion timeofday"},
      {"confluent", "meta type/decimal type/variant"}};
  std::string imports;
  for (const auto& [folder, names] : folders)
    for (const std::string_view name : split(names, ' '))
      imports += fmt::format("import '{}/{}.proto';", folder, name);
  EXPECT_EQ(served(must(try_parse(imports, {.validate_fields = true}))).dependency_size(), 30);
}

TEST(ProtobufDescriptors, BadOnesAreRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(message_type { name: "A {} message B" })", "invalid name"},
      {R"(message_type { name: "A" field { name: "a" number: 1 type: TYPE_BOOL oneof_index: 3 } })",
       "oneof is missing"},
      {R"(message_type { name: "A" field { name: "g" number: 1 type: TYPE_GROUP type_name: "G" } })",
       "no message for the group"},
      {R"(message_type { name: "A" field { name: "a" number: 1 type_name: ".B" } })",
       "\".B\" is not defined"}};
  for (const auto& [text, error] : cases)
    EXPECT_TRUE(fails_with(try_parse(base64_descriptor(text)), ErrorCode::kInvalidSchema, error));
}

TEST(ProtobufRecords, RoundTrip) {
  const SchemaPtr schema = parsed(proto3(R"(import "google/protobuf/any.proto";
    message A { int32 n = 1; }
    message B { uint64 big_one = 1; bytes raw = 2; map<string, A> m = 3; repeated float f = 4;
      google.protobuf.Timestamp at = 5; google.protobuf.Any any = 6; optional string s = 7;
      google.protobuf.Struct free = 8; })"));
  EXPECT_EQ(must(schema->encode(R"({"n": 300})", {0})), "\x08\xAC\x02");
  const std::string json =
      R"({"bigOne":"18446744073709551615","raw":"/wA=","m":{"é":{"n":-1}},"f":[0.1,"NaN"],)"
      R"("at":"2020-01-02T03:04:05.000000006Z","any":{"@type":"type.googleapis.com/A","n":2},)"
      R"("s":"","free":{"k":[null,1.5]}})";
  EXPECT_EQ(must(schema->decode(must(schema->encode(json, {1})), {1})), json);
  EXPECT_EQ(must(schema->decode("", {0})), "{}");
}

TEST(ProtobufRecords, NothingIsDroppedOrLogged) {
  const SchemaPtr schema = parsed(R"(message A { optional int32 n = 1; repeated A more = 2;
    optional E e = 3; optional string s = 4; optional group G = 5 { optional int32 x = 1; }
    optional R r = 6; optional google.protobuf.Any any = 7; extensions 10; }
    message R { required int32 id = 1; } enum E { Z = 0; } extend A { optional int32 ext = 10; })");
  testing::internal::CaptureStderr();
  const std::pair<const char*, const char*> bytes[] = {
      {"12024801", "more[0] has a field numbered 9"},
      {"1807", "e holds a value"},
      {"2201ff", "s is a string that is not UTF-8"},
      {"2b08012c", "g is a group"},
      {"5001", "ext is an extension"},
      {"3200", "missing: r.id"},
      {"3a050a03782f59", "neither the schema nor its imports"},
      {"3a090a03782f4112024801", "any has a field numbered 9"},
      {"1205", "cut short"}};
  for (const auto& [hex, error] : bytes)
    EXPECT_TRUE(
        fails_with(schema->decode(from_hex(hex).value(), {0}), ErrorCode::kInvalidData, error));
  const std::pair<const char*, const char*> texts[] = {{R"({"gone": 1})", "gone"},
                                                       {R"({"n": 1.5})", "1.5"},
                                                       {R"({"n": 3000000000})", "3000000000"},
                                                       {R"({"e": "Y"})", "Y"},
                                                       {R"({"e": 7})", "e holds"},
                                                       {R"({"r": {}})", "id"},
                                                       {R"({"g": {"x": 1}})", "fit A"},
                                                       {"{\n\"n\": }", "line 2"},
                                                       {"[]", "fit A"}};
  for (const auto& [json, error] : texts)
    EXPECT_TRUE(fails_with(schema->encode(json, {0}), ErrorCode::kInvalidData, error)) << json;
  EXPECT_TRUE(fails_with(schema->decode("", {0, 4}), ErrorCode::kInvalidData, "[0, 4]"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace cadastre
