#include "cadastre/client.h"

#include <atomic>
#include <latch>
#include <thread>

#include "base/text.h"
#include "client/scripted_server.h"
#include "expect_result.h"

namespace cadastre {
namespace {

using namespace std::chrono_literals;
using Request = ScriptedServer::Request;
using Reply = ScriptedServer::Reply;
using enum Client::Method;

constexpr char kString[] = R"({"schema":"\"string\""})";

Client client_of(ClientSettings settings) {
  settings.backoff = 1ms;
  return must(Client::create(std::move(settings)));
}

Client client_of(const ScriptedServer& server) { return client_of({.urls = {server.url()}}); }

TEST(Client, SendsEachCallToItsRouteAndReadsTheAnswer) {
  const SchemaDefinition proto{SchemaType::kProtobuf, "message A {}", {{"b.proto", "b", 2}}};
  const std::string proto_body = R"({"schema":"message A {}","schemaType":"PROTOBUF",)"
                                 R"("references":[{"name":"b.proto","subject":"b","version":2}]})";
  Reply reply;
  const ScriptedServer server([&](const Request&) { return reply; });
  const Client client = client_of({.urls = {server.url() + "/registries/r/"}});
  const auto sent = [&] {
    const Request last = server.requests().back();
    std::string line = last.line;
    line.erase(line.find("/registries/r"), 13);
    return last.body.empty() ? line : line + " " + last.body;
  };

  reply.body = R"({"id":7})";
  const RegisteredSchemaPtr registered =
      must(client.register_schema("a/b é", proto, Client::Normalize::kYes));
  EXPECT_EQ(sent(), "POST /subjects/a%2Fb%20%C3%A9/versions?normalize=true " + proto_body);
  EXPECT_EQ(registered->id, 7);
  EXPECT_EQ(registered->text, proto.text);

  reply.body = proto_body;
  const RegisteredSchemaPtr by_id = must(client.schema_by_id(9, ":.eu:"));
  EXPECT_EQ(sent(), "GET /schemas/ids/9?subject=%3A.eu%3A");
  EXPECT_EQ(by_id->type, SchemaType::kProtobuf);
  EXPECT_EQ(by_id->references, proto.references);
  EXPECT_EQ(by_id->id, 9);

  reply.body = R"({"is_compatible":false,"messages":["no"]})";
  EXPECT_EQ(must(client.check_compatibility("s", proto, kLatestVersion)).messages.at(0), "no");
  EXPECT_EQ(sent(), "POST /compatibility/subjects/s/versions/latest?verbose=true " + proto_body);

  reply.body = "[1,3]";
  EXPECT_EQ(must(client.delete_subject("..", Client::Deletion::kPermanent)), std::vector({1, 3}));
  EXPECT_EQ(sent(), "DELETE /subjects/..?permanent=true");
  EXPECT_EQ(must(client.versions("s", Client::Deleted::kInclude)), std::vector({1, 3}));
  EXPECT_EQ(sent(), "GET /subjects/s/versions?deleted=true");

  reply.body = R"({"compatibilityLevel":"FULL","mode":"IMPORT"})";
  EXPECT_EQ(must(client.config()).compatibility, "FULL");
  EXPECT_EQ(sent(), "GET /config?defaultToGlobal=true");
  must(client.update_config("s", {.compatibility = "NONE", .normalize = true}));
  EXPECT_EQ(sent(), R"(PUT /config/s {"compatibility":"NONE","normalize":true})");
  EXPECT_EQ(must(client.mode("s")), "IMPORT");
  must(client.set_mode("", "IMPORT", true));
  EXPECT_EQ(sent(), R"(PUT /mode?force=true {"mode":"IMPORT"})");

  reply = {404, "no such page"};
  EXPECT_TRUE(must(client.associations("t", "key")).empty());
  EXPECT_EQ(sent(), "GET /associations/resources/-/t?resourceType=topic&associationType=key");
}

TEST(Client, ReportsWhatTheRegistrySaidOrWhyItMadeNoSense) {
  const struct {
    Reply reply;
    ErrorCode code;
    const char* part;
  } cases[] = {
      {{404, R"({"error_code":40403,"message":"Gone"})"}, ErrorCode::kSchemaNotFound, "Gone"},
      {{403, "<html>"}, ErrorCode::kForbidden, "HTTP status 403"},
      {{200, "<html>"}, ErrorCode::kInternal, "not JSON"},
      {{200, "{}"}, ErrorCode::kInternal, "neither"},
      {{200, R"({"schema":1})"}, ErrorCode::kInternal, "a string"},
      {{200, R"({"schema":"","schemaType":"XSD"})"}, ErrorCode::kInvalidSchema, "XSD"},
      {{200, std::string(2000, ' ')}, ErrorCode::kUnavailable, "max_answer_bytes"},
  };
  for (const auto& [reply, code, part] : cases) {
    const ScriptedServer server(reply.status, reply.body);
    const Client client = client_of({.urls = {server.url()}, .max_answer_bytes = 1000});
    EXPECT_TRUE(fails_with(client.schema_by_id(1), code, part));
    EXPECT_EQ(server.requests().size(), 1) << part;
  }
}

TEST(Client, RefusesARequestThatWouldReachAnotherRoute) {
  const ScriptedServer server(200, "[]");
  const Client client = client_of(server);
  EXPECT_TRUE(fails_with(client.delete_version("", 1), ErrorCode::kBadInput, "empty"));
  EXPECT_TRUE(fails_with(client.request(kGet, "subjects"), ErrorCode::kBadInput, "start with"));
  EXPECT_TRUE(server.requests().empty());
}

TEST(Client, FailsOverAndStaysWithTheNodeThatAnswered) {
  ScriptedServer down(200, "");
  down.refuse_connections();
  const ScriptedServer busy(503, ""), up(200, "[]");
  const Client client = client_of({.urls = {down.url(), busy.url(), up.url()}});
  for (int i = 0; i < 3; ++i) must(client.subjects());
  EXPECT_EQ(busy.requests().size(), 1);
  EXPECT_EQ(up.requests().size(), 3);
  EXPECT_EQ(up.connections(), 1);
  must(client_of({.urls = {down.url(), up.url()}}).delete_subject("s"));
}

TEST(Client, RepeatsOnlyWhatIsSafeAndMayHelp) {
  const struct {
    Client::Method method;
    int status;
    size_t attempts;
  } cases[] = {
      {kGet, 503, 3},    {kPost, 500, 3},   {kGet, ScriptedServer::kHangUp, 3},
      {kPut, 429, 3},    {kGet, 404, 1},    {kGet, 501, 1},
      {kDelete, 429, 3}, {kDelete, 503, 1}, {kDelete, ScriptedServer::kHangUp, 1},
  };
  for (const auto& [method, status, attempts] : cases) {
    const ScriptedServer server(status, "");
    EXPECT_FALSE(client_of({.urls = {server.url()}, .retries = 2}).request(method, "/x"));
    EXPECT_EQ(server.requests().size(), attempts) << status;
  }
}

TEST(Client, DoesNotRepeatADeleteWhenAnOpenConnectionBreaks) {
  const ScriptedServer server([](const Request& request) {
    return Reply{request.line.starts_with("GET") ? 200 : ScriptedServer::kHangUp, "[]"};
  });
  const Client client = client_of(server);
  must(client.subjects());
  EXPECT_TRUE(fails_with(client.delete_version("s", kLatestVersion), ErrorCode::kUnavailable,
                         "may or may not"));
  EXPECT_EQ(server.requests().size(), 2);
}

TEST(Client, GivesUpOnASilentNode) {
  const ScriptedServer server(ScriptedServer::kStaySilent, "");
  const Client client = client_of({.urls = {server.url()}, .timeout = 50ms, .retries = 0});
  EXPECT_TRUE(fails_with(client.subjects(), ErrorCode::kUnavailable, "timed out"));
}

TEST(Client, SendsCredentialsAndKeepsThemOutOfErrors) {
  const ScriptedServer echo([](const Request& request) { return Reply{401, request.head}; });
  const std::string basic = "Basic " + to_base64("ann:s3/cret");
  const std::pair<ClientSettings, std::string> cases[] = {
      {{.urls = {echo.url()}, .username = "ann", .password = "s3/cret"}, basic},
      {{.urls = {"http://ann:s3%2Fcret@" + echo.address()}}, basic},
      {{.urls = {echo.url()}, .bearer_token = "s3cret\r\n"}, "Bearer s3cret"},
      {{.urls = {echo.url()}, .bearer_token_source = [] { return "fresh"; }}, "Bearer fresh"},
  };
  for (const auto& [settings, header] : cases) {
    EXPECT_EQ(client_of(settings).subjects().error().message,
              echo.url() + " answered with HTTP status 401.");
    EXPECT_NE(echo.requests().back().head.find("Authorization: " + header + "\r\n"),
              std::string::npos);
  }
  EXPECT_TRUE(fails_with(client_of({.urls = {echo.url()}, .bearer_token = "a\nb: c"}).subjects(),
                         ErrorCode::kBadInput, "line break"));
}

TEST(Client, RefusesBadSettingsWithoutRepeatingThem) {
  const ClientSettings cases[] = {
      {.urls = {}},
      {.urls = {"ann:s3cret@127.0.0.1"}},
      {.urls = {"ftp://ann:s3cret@127.0.0.1"}},
      {.urls = {"http://ann:1/s3cret@127.0.0.1"}},
      {.urls = {"http://ann:s3cret#@127.0.0.1"}},
      {.username = "ann", .bearer_token = "s3cret"},
      {.password = "s3cret"},
      {.key_file = "key.pem"},
  };
  for (const ClientSettings& settings : cases) {
    const Result<Client> client = Client::create(settings);
    ASSERT_TRUE(fails_with(client, ErrorCode::kBadInput));
    EXPECT_EQ(client.error().message.find("s3cret"), std::string::npos);
  }
}

TEST(ClientCache, ManyThreadsThatMissOneIdMakeOneRequest) {
  constexpr int kThreads = 16;
  std::latch started(kThreads);
  const ScriptedServer server([&](const Request&) {
    started.wait();
    return Reply{200, kString};
  });
  const Client client = client_of(server);
  std::vector<std::jthread> threads;
  for (int i = 0; i < kThreads; ++i)
    threads.emplace_back([&] {
      started.count_down();
      EXPECT_EQ(must(client.schema_by_id(1))->text, "\"string\"");
    });
  threads.clear();
  EXPECT_EQ(server.requests().size(), 1);
}

TEST(ClientCache, KeepsNeitherFailuresNorLatestNorWhatPrecedesADelete) {
  std::atomic<int> status = 404;
  const ScriptedServer server([&](const Request&) { return Reply{status, kString}; });
  const Client client = client_of(server);
  const auto requests_for_two = [&](const auto& call) {
    const size_t before = server.requests().size();
    must(call());
    must(call());
    return server.requests().size() - before;
  };
  const auto register_it = [&] { return client.register_schema("s", {.text = "\"string\""}); };
  EXPECT_FALSE(register_it());
  status = 200;
  EXPECT_EQ(requests_for_two(register_it), 1);
  EXPECT_EQ(requests_for_two([&] { return client.schema_by_version("s", 1); }), 1);
  EXPECT_EQ(requests_for_two([&] { return client.schema_by_version("s", kLatestVersion); }), 2);
  must(client.request(kDelete, "/subjects/s"));
  EXPECT_EQ(requests_for_two(register_it), 1);
}

TEST(ClientCache, EvictsWhatIsNotInUse) {
  const ScriptedServer server(200, R"({"schema":")" + std::string(10'000, 'x') + R"("})");
  const Client client = client_of({.urls = {server.url()}, .cache_bytes = 50'000});
  for (int id = 1; id <= 20; ++id) {
    must(client.schema_by_id(id));
    must(client.schema_by_id(1));
  }
  EXPECT_EQ(server.requests().size(), 20);
  must(client.schema_by_id(2));
  EXPECT_EQ(server.requests().size(), 21);
}

}  // namespace
}  // namespace cadastre
