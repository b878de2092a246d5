#include <google/protobuf/wrappers.pb.h>

#include <algorithm>
#include <map>
#include <random>
#include <thread>

#include "base/json.h"
#include "base/text.h"
#include "cadastre/avro_serde.h"
#include "cadastre/protobuf_serde.h"
#include "cadastre/text_serde.h"
#include "client/scripted_server.h"
#include "expect_result.h"

namespace cadastre {
namespace {

using enum ErrorCode;
using enum SchemaChoice;
using enum SchemaType;
using google::protobuf::Int32Value;

constexpr char kGuid[] = "095d71cf-1255-6b9d-5e33-0ad575b3df5d";
constexpr char kGuidHex[] = "095d71cf12556b9d5e330ad575b3df5d";
constexpr char kCount[] =
    R"({"type":"record","name":"post.Count","fields":[{"name":"n","type":"int"}]})";
constexpr char kThreeMessages[] = R"(syntax = "proto3";
    message A { int32 n = 1; } message B { int32 n = 1; } message C { message D { int32 n = 1; } })";
constexpr char kWrappers[] = R"(syntax = "proto3"; package google.protobuf;
    message Int32Value { int32 value = 1; } message Other { int32 value = 1; })";

struct Count {
  int32_t n = 0;
};
void avro_mapping(avro::Fields<Count>& fields) { fields.add("n", &Count::n); }

std::string bytes(std::string hex) {
  std::erase(hex, ' ');
  return from_hex(hex).value();
}

// A registry that knows only the routes that a test gives it.
class Serde : public testing::Test {
 protected:
  void answer(const std::string& route, ScriptedServer::Reply reply) {
    const std::lock_guard lock(mutex_);
    routes_[route] = std::move(reply);
  }

  void answer(const std::string& route, SchemaType type, std::string_view text, int id = 258,
              std::string_view references = "[]") {
    answer(route, {200, Json(Json::Object{{"id", id},
                                          {"guid", kGuid},
                                          {"schemaType", name_of(type)},
                                          {"schema", text},
                                          {"references", must(parse_json(references))}})
                            .dump()});
  }

  void hold(SchemaType type, std::string_view text, int id = 258) {
    answer("GET /schemas/ids/" + std::to_string(id), type, text, id);
    answer(std::string("GET /schemas/guids/") + kGuid, type, text, id);
  }

  Client client() const { return must(Client::create({.urls = {server.url()}, .retries = 0})); }

 private:
  std::mutex mutex_;
  std::map<std::string, ScriptedServer::Reply> routes_;

 protected:
  ScriptedServer server{[this](const ScriptedServer::Request& request) {
    const std::lock_guard lock(mutex_);
    const auto found = routes_.find(request.line);
    if (found != routes_.end()) return found->second;
    return ScriptedServer::Reply{404, R"({"error_code":40403,"message":"Schema not found"})"};
  }};
};

TEST_F(Serde, FramesEachFormatByIdAndByGuid) {
  const struct {
    SchemaType type;
    const char *schema, *record_name, *json, *indexes, *data;
  } cases[] = {
      {kAvro, kCount, "", R"({"n":300})", "", "d804"},
      {kAvro, R"("string")", "", R"("hi")", "", "046869"},
      {kAvro, R"("bytes")", "", R"("hi")", "", "6869"},
      {kJson, R"({"type":"object"})", "", R"({"n":1})", "", "7b226e223a317d"},
      {kProtobuf, kThreeMessages, "", R"({"n":300})", "00", "08ac02"},
      {kProtobuf, kThreeMessages, "", "{}", "00", ""},
      {kProtobuf, kThreeMessages, "B", R"({"n":300})", "0202", "08ac02"},
      {kProtobuf, kThreeMessages, "C.D", R"({"n":300})", "040400", "08ac02"},
  };
  for (const auto& [type, schema, record_name, json, indexes, data] : cases) {
    hold(type, schema);
    SerializerSettings settings{.choice = kFixedId, .schema_id = 258};
    const Payload prefixed =
        must(must(TextSerializer::create(client(), settings, {}, record_name)).serialize(json));
    EXPECT_EQ(to_hex(*prefixed.bytes), std::string("0000000102") + indexes + data);
    EXPECT_EQ(prefixed.header, "");

    settings.framing = Framing::kGuidHeader;
    const Payload bare =
        must(must(TextSerializer::create(client(), settings, {}, record_name)).serialize(json));
    EXPECT_EQ(to_hex(*bare.bytes), data);
    EXPECT_EQ(to_hex(bare.header), std::string("01") + kGuidHex + indexes);

    const Payload id_in_header{bytes(data), bytes(std::string("0000000102") + indexes)};
    const Payload guid_in_prefix{bare.header + *bare.bytes};
    const TextDeserializer deserializer(client());
    for (const Payload& payload : {prefixed, bare, id_in_header, guid_in_prefix})
      EXPECT_EQ(must(deserializer.deserialize(payload)).json, json);
  }
}

TEST_F(Serde, NullPassesThroughWithoutARequest) {
  const auto text = must(TextSerializer::create(client(), {.topic = "t", .choice = kLatest}));
  EXPECT_FALSE(must(text.serialize(std::nullopt)).bytes);
  EXPECT_FALSE(must(AvroSerializer<Count>(client(), {}).serialize_nullable(nullptr)).bytes);
  EXPECT_FALSE(must(TextDeserializer(client()).deserialize({})).json);
  EXPECT_FALSE(must(ProtobufDeserializer<Int32Value>(client()).deserialize({})));
  EXPECT_FALSE(must(DynamicProtobufDeserializer(client()).deserialize({})));
  EXPECT_TRUE(server.requests().empty());
}

TEST_F(Serde, SaysWhatIsWrongWithAMessage) {
  hold(kAvro, R"("string")", 1);
  hold(kProtobuf, kThreeMessages, 2);
  hold(kJson, R"({"type":"integer"})", 3);
  const struct {
    const char *payload, *header;
    ErrorCode code;
    const char* part;
  } cases[] = {
      {"", "", kInvalidData, "message is truncated"},
      {"00 0000", "", kInvalidData, "schema id take 5 bytes, and it has 3"},
      {"01 00000001 00", "", kInvalidData, "schema GUID take 17 bytes"},
      {"7b7d", "", kInvalidData, "wrong magic byte: 0x7b"},
      {"00", "02", kInvalidData, "header has the wrong magic byte"},
      {"00", "01 00", kInvalidData, "header is truncated"},
      {"00 00000063 00", "", kSchemaNotFound, "schema id 99: Schema not found"},
      {"00 00000001 0468", "", kInvalidData, "truncated"},
      {"00 00000001 feffffffffffffff7f", "", kInvalidData, "schema id 1"},
      {"00 00000002", "", kInvalidData, "indexes are truncated or corrupt"},
      {"00 00000002 feffffff0f", "", kInvalidData, "indexes are truncated or corrupt"},
      {"00 00000002 0201", "", kInvalidData, "indexes are truncated or corrupt"},
      {"00 00000002 0212", "", kInvalidData, "index"},
      {"00 00000002 00 08ac", "", kInvalidData, "schema id 2"},
      {"00 00000003 7b7d", "", kInvalidData, "integer"},
  };
  const TextDeserializer deserializer(client());
  for (const auto& [payload, header, code, part] : cases)
    EXPECT_TRUE(
        fails_with(deserializer.deserialize(Payload{bytes(payload), bytes(header)}), code, part))
        << payload;
}

TEST_F(Serde, NamesSubjectsByStrategy) {
  using enum SubjectStrategy;
  const std::string query = "?resourceType=topic&associationType=value";
  answer("GET /associations/resources/-/tied" + query, {200, R"([{"subject":"chosen"}])"});
  answer("GET /associations/resources/-/torn" + query,
         {200, R"([{"subject":"a"},{"subject":"b"}])"});
  const std::pair<SerializerSettings, std::string> cases[] = {
      {{.topic = "t"}, "POST /subjects/t-value/versions"},
      {{.topic = "t", .part = RecordPart::kKey, .choice = kLookup}, "POST /subjects/t-key"},
      {{.strategy = kRecordName, .choice = kLatest}, "GET /subjects/post.Count/versions/latest"},
      {{.topic = "t", .strategy = kTopicRecordName}, "POST /subjects/t-post.Count/versions"},
      {{.topic = "t", .strategy = kAssociated}, "POST /subjects/t-value/versions"},
      {{.topic = "tied", .strategy = kAssociated}, "POST /subjects/chosen/versions"},
      {{.subject = "s", .normalize = true}, "POST /subjects/s/versions?normalize=true"},
  };
  const SchemaDefinition schema{.text = kCount};
  for (const auto& [settings, route] : cases) {
    EXPECT_FALSE(AvroSerializer<Count>(client(), settings, schema).prepare());
    EXPECT_EQ(server.requests().back().line, route);
  }
  const AvroSerializer<Count> torn(client(), {.topic = "torn", .strategy = kAssociated}, schema);
  EXPECT_TRUE(fails_with(torn.prepare(), kConflict, "2 subjects"));
}

TEST_F(Serde, RegistersNothingThatItCouldNotWrite) {
  const SchemaDefinition text{.text = R"("string")"};
  EXPECT_TRUE(
      fails_with(AvroSerializer<Count>(client(), {.topic = "t"}, text).prepare(), kInvalidSchema));
  EXPECT_TRUE(fails_with(AvroSerializer<Count>(client(), {.topic = "t"}).prepare(), kBadInput,
                         "no schema"));
  const AvroSerializer<std::string> unnamed(client(), {.strategy = SubjectStrategy::kRecordName},
                                            text);
  EXPECT_TRUE(fails_with(unnamed.prepare(), kBadInput, "needs a record name"));
  EXPECT_TRUE(server.requests().empty());
}

TEST_F(Serde, FollowsTheLatestVersionWhenAskedAndOutlastsAnOutage) {
  const std::string latest = "GET /subjects/t-value/versions/latest";
  const AvroSerializer<Count> lasting(client(), {.topic = "t", .choice = kLatest});
  const AvroSerializer<Count> following(
      client(), {.topic = "t", .choice = kLatest, .refresh_latest = std::chrono::milliseconds(0)});
  const auto ids = [&] {
    return std::pair<int, int>(must(lasting.serialize({})).bytes->at(4),
                               must(following.serialize({})).bytes->at(4));
  };
  answer(latest, kAvro, kCount, 1);
  EXPECT_EQ(ids(), std::pair(1, 1));
  answer(latest, kAvro, kCount, 2);
  EXPECT_EQ(ids(), std::pair(1, 2));
  answer(latest, {503});
  EXPECT_EQ(ids(), std::pair(1, 2));
  answer(latest, {404});
  EXPECT_FALSE(following.serialize({}));
}

TEST_F(Serde, ReadsReferencesInTheirContextAndRefusesACircle) {
  constexpr char kReference[] = R"([{"name":"post.Count","subject":"count","version":3}])";
  answer("GET /schemas/ids/1?subject=%3A.eu%3A", kAvro, R"({"type":"array","items":"post.Count"})",
         1, kReference);
  const std::string target = "GET /subjects/%3A.eu%3Acount/versions/3?deleted=true";
  const auto read = [&] {
    return TextDeserializer(client(), {.subject = ":.eu:"})
        .deserialize(Payload{bytes("00 00000001 020200")});
  };
  EXPECT_TRUE(fails_with(read(), kSchemaNotFound, R"(subject ":.eu:count", version 3)"));
  answer(target, kAvro, kCount, 2, kReference);
  EXPECT_TRUE(fails_with(read(), kInvalidSchema, "refers to itself"));
  answer(target, kAvro, kCount, 2);
  EXPECT_EQ(must(read()).json, R"([{"n":1}])");
}

TEST_F(Serde, AReferenceThatSpellsOutTheDefaultContextStaysInItsOwn) {
  answer("GET /schemas/ids/1?subject=%3A.eu%3A", kAvro, R"("post.Count")", 1,
         R"([{"name":"post.Count","subject":":.:count","version":3}])");
  answer("GET /subjects/%3A.eu%3Acount/versions/3?deleted=true", kAvro, kCount, 2);
  const TextDeserializer deserializer(client(), {.subject = ":.eu:"});
  EXPECT_EQ(must(deserializer.deserialize(Payload{bytes("00 00000001 02")})).json, R"({"n":1})");
}

TEST_F(Serde, AReferenceMayShareItsNameWithItsOwnImport) {
  answer("GET /schemas/ids/1", kJson, R"({"$ref":"a.json"})", 1,
         R"([{"name":"a.json","subject":"list","version":1}])");
  answer("GET /subjects/list/versions/1?deleted=true", kJson,
         R"({"type":"array","items":{"$ref":"a.json"}})", 2,
         R"([{"name":"a.json","subject":"item","version":1}])");
  answer("GET /subjects/item/versions/1?deleted=true", kJson, R"({"type":"integer"})", 3);
  const auto read = [&](const char* json) {
    return TextDeserializer(client()).deserialize(Payload{bytes("00 00000001") + json});
  };
  EXPECT_EQ(must(read("[1]")).json, "[1]");
  EXPECT_TRUE(fails_with(read("1"), kInvalidData, "array"));
}

TEST_F(Serde, GeneratedMessagesKeepToTheirType) {
  hold(kProtobuf, kWrappers, 1);
  hold(kAvro, kCount, 2);
  hold(kProtobuf, R"(syntax = "proto3"; package google.protobuf;
                     message Int32Value { string value = 1; })",
       3);
  const ProtobufDeserializer<Int32Value> deserializer(client());
  const auto read = [&](const char* hex) { return deserializer.deserialize(Payload{bytes(hex)}); };
  EXPECT_EQ(must(read("00 00000001 00 08ac02"))->value(), 300);
  EXPECT_EQ(must(read("00 00000001 0200 08ac02"))->value(), 300);
  EXPECT_TRUE(fails_with(read("00 00000001 0202 08ac02"), kInvalidData, "google.protobuf.Other"));
  EXPECT_TRUE(fails_with(read("00 00000001 00 08ac"), kInvalidData, "truncated or corrupt"));
  EXPECT_TRUE(fails_with(read("00 00000002 00"), kInvalidSchema, "AVRO, not PROTOBUF"));

  const ProtobufSerializer<Int32Value> mismatched(client(), {.choice = kFixedId, .schema_id = 3});
  EXPECT_TRUE(fails_with(mismatched.serialize({}), kIncompatibleSchema, "cannot read"));
}

TEST_F(Serde, DynamicMessagesOutliveTheirDeserializerAndAreChecked) {
  constexpr char kStrict[] = R"(syntax = "proto2"; message M { required int32 n = 1; })";
  hold(kProtobuf, kStrict);
  const Payload payload{bytes("00 00000102 00 08ac02")};
  const auto message = must(DynamicProtobufDeserializer(client()).deserialize(payload));
  EXPECT_EQ(message->ShortDebugString(), "n: 300");

  const DynamicProtobufSerializer serializer(client(), {.choice = kFixedId, .schema_id = 258},
                                             *message->GetDescriptor());
  EXPECT_EQ(must(serializer.serialize(*message)).bytes, payload.bytes);
  EXPECT_TRUE(fails_with(serializer.serialize(Int32Value()), kInvalidData, "another descriptor"));
  message->Clear();
  EXPECT_TRUE(fails_with(serializer.serialize(*message), kInvalidData, "required fields: n"));
  EXPECT_TRUE(
      fails_with(DynamicProtobufDeserializer(client()).deserialize(Payload{bytes("000000010200")}),
                 kInvalidData, "required fields"));
}

// More schemas than a deserializer can pin, and no two alike, so a mix-up gives a wrong answer.
TEST_F(Serde, ThreadsShareADeserializerAndFetchEachSchemaOnce) {
  constexpr int kSchemas = 100;
  for (int id = 1; id <= kSchemas; ++id)
    hold(kAvro, R"({"type":"enum","name":"E","symbols":["s)" + std::to_string(id) + R"("]})", id);
  const TextDeserializer deserializer(client());
  std::vector<std::jthread> threads;
  for (unsigned seed = 0; seed < 4; ++seed)
    threads.emplace_back([&, seed] {
      std::mt19937 random(seed);
      for (int i = 0; i < 20 * kSchemas; ++i) {
        const char id = static_cast<char>(1 + random() % kSchemas);
        const Payload payload{std::string{0, 0, 0, 0, id, 0}};
        ASSERT_EQ(must(deserializer.deserialize(payload)).json, "\"s" + std::to_string(id) + "\"");
      }
    });
  threads.clear();
  EXPECT_EQ(server.requests().size(), kSchemas);
}

}  // namespace
}  // namespace cadastre
