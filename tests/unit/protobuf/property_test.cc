#include <fmt/core.h>

#include <map>
#include <random>

#include "base/json.h"
#include "protobuf/schemas.h"

namespace cadastre {
namespace {

// Each type with values as JSON. Negative numbers and bytes that are not text are left out: the
// manual lists the changes that are allowed though they misread those.
const std::map<std::string, std::vector<std::string>> kTypes = {
    {"bool", {"true"}},
    {"bytes", {"\"aGk=\""}},
    {"double", {"1.5", "1e300"}},
    {"E", {"\"ONE\"", "\"TWO\""}},
    {"fixed32", {"7", "4294967295"}},
    {"fixed64", {"7", "\"18446744073709551615\""}},
    {"float", {"2.5"}},
    {"int32", {"1", "2147483647"}},
    {"int64", {"3", "\"9223372036854775807\""}},
    {"M.Part", {"{}", R"({"size":4})"}},
    {"sfixed32", {"2147483647"}},
    {"sfixed64", {"\"9223372036854775807\""}},
    {"sint32", {"2147483647"}},
    {"sint64", {"5", "\"9223372036854775807\""}},
    {"string", {"\"hi\""}},
    {"uint32", {"4294967295"}},
    {"uint64", {"\"18446744073709551615\""}}};

enum class Shape { kOptional, kRequired, kRepeated, kMap, kInOneof };

struct RandomField {
  std::string name;
  int number;
  std::string type;
  Shape shape;
};
using Fields = std::vector<RandomField>;

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed), is_proto3_(seed % 2 == 0) {}

  size_t below(size_t limit) { return random_() % limit; }

  Fields fields() {
    Fields fields;
    for (int number = 1; number <= 4; ++number)
      fields.push_back({fmt::format("f{}", number), number, type(), shape()});
    std::shuffle(fields.begin(), fields.end(), random_);
    return fields;
  }

  Fields changed(Fields fields) {
    RandomField& field = fields[below(fields.size())];
    const size_t change = below(8);
    if (change == 0) field.number += 10;
    if (change >= 1 && change <= 3) field.shape = shape();
    if (change >= 3) field.type = type();
    return fields;
  }

  std::string text(const Fields& fields) {
    const char* optional = is_proto3_ ? "" : "optional ";
    const char* options[] = {"", " [deprecated = true]",
                             R"( [(confluent.field_meta) = { tags: ["b", "a\"\n"] doc: "é" }])"};
    std::string plain;
    std::string oneof;
    for (const RandomField& field : fields) {
      const std::string spellings[] = {optional + field.type, "required " + field.type,
                                       "repeated " + field.type, "map<string, " + field.type + ">",
                                       field.type};
      (field.shape == Shape::kInOneof ? oneof : plain) +=
          fmt::format("{} {} = {}{};\n", spellings[static_cast<int>(field.shape)], field.name,
                      field.number, options[below(3)]);
    }
    return fmt::format(
        "syntax = 'proto{}'; package p; import 'confluent/meta.proto';"
        "enum E {{ ZERO = 0; TWO = 2; ONE = 1; }}"
        "message M {{ message Part {{ {}int32 size = 1; }} {} {} reserved 30, 20 to 22; }}",
        is_proto3_ ? 3 : 2, optional, oneof.empty() ? "" : "oneof o {" + oneof + "}", plain);
  }

  std::string record(const Fields& fields) {
    std::string json;
    bool oneof_is_set = false;
    for (const RandomField& field : fields) {
      if (field.shape != Shape::kRequired && below(4) == 0) continue;
      if (field.shape == Shape::kInOneof && std::exchange(oneof_is_set, true)) continue;
      const auto& values = kTypes.at(field.type);
      std::string value = values[below(values.size())];
      if (field.shape == Shape::kRepeated) value = fmt::format("[{},{}]", values.front(), value);
      if (field.shape == Shape::kMap) value = fmt::format("{{\"k\":{}}}", value);
      json += fmt::format("{}\"{}\":{}", json.empty() ? "" : ",", field.name, value);
    }
    return "{" + json + "}";
  }

 private:
  std::string type() { return std::next(kTypes.begin(), below(kTypes.size()))->first; }

  Shape shape() {
    const auto shape = static_cast<Shape>(below(5));
    return is_proto3_ && shape == Shape::kRequired ? Shape::kOptional : shape;
  }

  std::mt19937 random_;
  const bool is_proto3_;
};

// The values of a record's JSON, with the spellings that differ only by type made alike.
std::string leaves(const Json& value) {
  std::string text;
  if (value.is_array()) {
    for (const Json& item : value.as_array()) text += leaves(item);
  } else if (value.is_object()) {
    for (const auto& [key, member] : value.as_object()) text += key + ":" + leaves(member);
  } else {
    const std::map<std::string, std::string> alike = {
        {"true", "1"}, {"ONE", "1"}, {"TWO", "2"}, {"aGk=", "hi"}};
    text = value.is_string() ? value.as_string() : value.dump();
    if (alike.contains(text)) text = alike.at(text);
  }
  return value.is_array() ? text : text + ";";
}

TEST(ProtobufProperties, EveryFormParsesBackToTheSameSchema) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Generator generate(seed);
    const SchemaPtr schema = parsed(generate.text(generate.fields()));
    SCOPED_TRACE(schema->text());
    const std::string normalized = must(schema->normalized_text());
    EXPECT_EQ(parsed(schema->text())->text(), schema->text());
    EXPECT_EQ(parsed(normalized)->text(), normalized);
    EXPECT_EQ(must(parsed(normalized)->normalized_text()), normalized);
    const SchemaPtr binary = parsed(must(schema->render("serialized")));
    EXPECT_EQ(must(binary->normalized_text()), normalized);
    EXPECT_TRUE(must(binary->compare_as_reader(*schema, {.harmless_too = true})).empty());
  }
}

TEST(ProtobufProperties, DamagedTextIsRefusedOrPrintsStably) {
  int accepted = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Generator generate(seed);
    std::string text = generate.text(generate.fields());
    const std::string_view symbols = "{}[]()<>;:=,.'\"\\/*-+ 0e";
    text.replace(generate.below(text.size()), generate.below(3), 1,
                 symbols[generate.below(symbols.size())]);
    const auto schema = try_parse(text, {.strictness = Strictness::kStored});
    if (!schema) {
      EXPECT_GT(schema.error().position.line, 0) << text;
      continue;
    }
    ++accepted;
    for (const std::string& printed : {(*schema)->text(), must((*schema)->normalized_text())})
      EXPECT_EQ(must(try_parse(printed, {.strictness = Strictness::kStored}))->text(), printed);
  }
  EXPECT_GT(accepted, 100);
}

TEST(ProtobufProperties, CompatiblePairsReadAndExamplesDoNot) {
  int compatible = 0;
  int examples = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    Generator generate(seed);
    const Fields fields = generate.fields();
    const SchemaPtr writer = parsed(generate.text(fields));
    const SchemaPtr reader = parsed(generate.text(generate.changed(fields)));
    SCOPED_TRACE(writer->text() + reader->text());
    const auto reads_alike = [&](const std::string& bytes) {
      const auto read = reader->decode(bytes, {0});
      return read && leaves(must(parse_json(*read))) ==
                         leaves(must(parse_json(must(writer->decode(bytes, {0})))));
    };
    const Findings findings = must(reader->compare_as_reader(*writer, {.examples = true}));
    for (const Finding& finding : findings) {
      if (!finding.example) continue;
      ++examples;
      EXPECT_EQ(must(writer->encode(finding.example->json, {0})), finding.example->bytes);
      EXPECT_FALSE(reads_alike(finding.example->bytes)) << finding.example->json;
    }
    if (!findings.empty()) continue;
    ++compatible;
    for (int i = 0; i < 5; ++i) {
      const std::string record = generate.record(fields);
      EXPECT_TRUE(reads_alike(must(writer->encode(record, {0})))) << record;
    }
  }
  EXPECT_GT(compatible, 50);
  EXPECT_GT(examples, 200);
}

}  // namespace
}  // namespace cadastre
