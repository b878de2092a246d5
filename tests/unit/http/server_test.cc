#include "http/server.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <fstream>
#include <future>
#include <list>
#include <set>
#include <thread>

#include "base/digest.h"
#include "expect_result.h"
#include "loopback.h"

namespace cadastre::http {
namespace {

using namespace std::chrono_literals;

std::string post(const std::string& target, const std::string& body) {
  return "POST " + target + " HTTP/1.1\r\nContent-Length: " + std::to_string(body.size()) +
         "\r\n\r\n" + body;
}

testing::AssertionResult refused(const Reply& reply, int status, std::string_view part) {
  if (reply.status == status && reply.body.find(part) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << reply.head << reply.body;
}

class Serving : public testing::Test {
 protected:
  void start() {
    server_ = must(Server::listen(settings_));
    server_->start(handler_);
  }

  Certificates certificates_;
  ServerSettings settings_{.listen = "127.0.0.1:0", .threads = 2};
  TestHandler handler_;
  std::unique_ptr<Server> server_;
};

// Each of these runs over plain TCP and over TLS.
class Http : public Serving, public testing::WithParamInterface<bool> {
 protected:
  Http() {
    if (GetParam()) settings_.tls = certificates_.for_server();
  }

  const Certificates* tls() const { return GetParam() ? &certificates_ : nullptr; }

  Client connect() {
    if (!server_) start();
    return Client(server_->url(), tls());
  }
};

INSTANTIATE_TEST_SUITE_P(, Http, testing::Bool(),
                         [](const auto& test) { return test.param ? "Tls" : "Plain"; });

TEST_P(Http, AnswersInTurnOnOneConnection) {
  const std::string large(300'000, 'b');
  const std::pair<std::string, std::string> cases[] = {
      {"GET /a?b HTTP/1.1\r\nHost: x\r\n\r\n", "GET /a?b "},
      {post("/a", "body") + "\r\n", "POST /a body"},
      {post("/a", large), "POST /a " + large},
      {post("/defer/dropped", "body"), "POST /defer/dropped body"},
      {"PUT / HTTP/1.1\r\nTransfer-Encoding: Chunked\r\n\r\n2;x=y\r\nab\r\n1\r\nc\r\n0\r\n\r\n",
       "PUT / abc"},
      {"PUT /header HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX-Color: red\r\n\r\n", ""},
      {"DELETE /header HTTP/1.1\r\nEmpty:\r\nX-COLOR:  red \r\nX-Color: blue\r\n\r\n", "red"},
      {"PATCH / HTTP/1.1\r\n\r\n", "OTHER / "},
      {"GET /peer HTTP/1.1\r\n\r\n", "127.0.0.1"},
  };
  Client client = connect();
  std::string pipeline;
  for (const auto& [request, answer] : cases) {
    EXPECT_EQ(client.ask(request).body, answer);
    if (request.size() < large.size()) pipeline += request;
  }
  for (int round = 0; round < 30; ++round) client.send(pipeline);
  for (int round = 0; round < 30; ++round)
    for (const auto& [request, answer] : cases)
      if (request.size() < large.size()) {
        ASSERT_EQ(client.receive().body, answer);
      }
}

TEST_P(Http, FramesEachKindOfResponse) {
  Client client = connect();
  client.send("HEAD /a HTTP/1.1\r\n\r\n");
  EXPECT_EQ(client.receive(false).header("Content-Length"), "7");

  const Reply empty = client.get("/empty");
  EXPECT_TRUE(empty.head.starts_with("HTTP/1.1 204 No Content\r\n")) << empty.head;
  EXPECT_EQ(empty.header("Content-Length"), "absent");

  const Reply note = client.get("/note");
  EXPECT_TRUE(note.head.starts_with("HTTP/1.1 200 OK\r\n")) << note.head;
  EXPECT_EQ(note.header("Note"), "aSet-Cookie: b");
  EXPECT_EQ(note.header("Content-Type"), "text/plain");
  std::tm date{};
  EXPECT_STREQ(::strptime(note.header("Date").c_str(), "%a, %d %b %Y %T", &date), " GMT");

  EXPECT_TRUE(client.get("/large").body ==
              "GET /large " + std::string(TestHandler::kLargeTail, 'x'));
  EXPECT_EQ(client.get("/a").header("Note"), "absent");
}

TEST_P(Http, ClosesUnlessTheClientKeepsAlive) {
  for (const char* request :
       {"GET / HTTP/1.0\r\n\r\n", "GET / HTTP/1.1\r\nConnection: close\r\n\r\nGET /"}) {
    Client client = connect();
    EXPECT_EQ(client.ask("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").header("Connection"),
              "keep-alive");
    EXPECT_EQ(client.ask(request).header("Connection"), "close");
    EXPECT_TRUE(client.closed());
  }
}

TEST_P(Http, AnswersAClientThatHasFinishedSendingAndThenCloses) {
  for (const char* target : {"/", "/defer/dropped"}) {
    Client client = connect();
    client.send(post(target, "") + post("/last", ""));
    client.finish_sending();
    EXPECT_EQ(client.receive().status, 200);
    EXPECT_EQ(client.receive().body, "POST /last ");
    EXPECT_TRUE(client.closed());
  }
}

TEST_P(Http, EchoesOneRequestIdOrMakesOne) {
  Client client = connect();
  const auto id_for = [&](const std::string& headers) {
    return client.ask("GET / HTTP/1.1\r\n" + headers + "\r\n").header("X-Request-ID");
  };
  EXPECT_EQ(id_for("x-request-id: mine\r\n"), "mine");
  std::set<std::string> made;
  for (const char* headers :
       {"", "X-Request-ID:  \r\n", "X-Request-ID: a\r\nX-Request-ID: b\r\n"}) {
    const std::string id = id_for(headers);
    EXPECT_EQ(to_uuid(from_uuid(id).value()), id);
    EXPECT_EQ(id[14], '4');
    EXPECT_TRUE(made.insert(id).second);
  }
}

TEST_P(Http, InvitesABodyOnlyIfItFits) {
  settings_.max_body_bytes = 4;
  Client client = connect();
  const std::string head = "POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: ";
  EXPECT_EQ(client.ask(head + "4\r\n\r\n").status, 100);
  EXPECT_EQ(client.ask("body").body, "POST / body");
  EXPECT_EQ(client.ask(head + "5\r\n\r\n").status, 413);
}

TEST_P(Http, RefusesSoThatAClientStillSendingCanReadWhy) {
  settings_.max_body_bytes = 1000;
  settings_.max_header_bytes = 500;
  const std::string flood(8 << 20, 'a');
  const std::string chunked = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::tuple<std::string, int, const char*> cases[] = {
      {post("/", flood), 413, "1000 bytes"},
      {chunked + "3e8\r\n" + flood.substr(0, 1000) + "\r\n1\r\n", 413, "--max-body-bytes"},
      {"GET /" + flood, 431, "500 bytes"},
      {"GET / HTTP/1.1\r\nA: " + flood, 431, "--max-header-bytes"},
      {chunked + "1;" + flood, 431, "--max-header-bytes"},
      {chunked + "zz\r\n", 400, "bad chunk"},
      {"GET /a b HTTP/1.1\r\n\r\n", 400, "%20"},
      {"GET / HTTP/1.1\r\nA: b\r\n c\r\n\r\n", 400, "fold"},
      {"POST / HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n", 400, "Transfer-Encoding"},
      {"POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n", 400, "Content-Length"},
      {"POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400,
       "Transfer-Encoding"},
  };
  for (const auto& [request, status, part] : cases) {
    Client client = connect();
    EXPECT_TRUE(refused(client.ask(request), status, part)) << request.substr(0, 80);
    EXPECT_TRUE(client.closed());
  }
}

TEST_P(Http, TurnsAnExceptionIntoAnError) {
  Client client = connect();
  for (const char* target : {"/throw", "/defer/dropped/throw"}) {
    const Reply reply = client.get(target);
    EXPECT_EQ(reply.status, 500);
    EXPECT_EQ(reply.body, "Internal error: out of order");
  }
  EXPECT_EQ(client.get("/").status, 200);
}

TEST_P(Http, SendsADeferredResponseWhenItsLastHolderLetsGo) {
  settings_.threads = 1;
  Client client = connect();
  client.send(post("/defer", "body") + post("/next", ""));
  std::shared_ptr<Exchange> exchange = handler_.take_deferred();
  std::shared_ptr<Exchange> copy = exchange;
  exchange.reset();
  EXPECT_EQ(connect().get("/").status, 200);
  copy->response.body = "late ";
  copy.reset();
  EXPECT_EQ(client.receive().body, "late body");
  EXPECT_EQ(client.receive().body, "POST /next ");
}

TEST_P(Http, KeepsADeferredRequestWhoseClientHasGone) {
  settings_.threads = 1;
  connect().send(post("/defer", "body"));
  std::shared_ptr<Exchange> exchange = handler_.take_deferred();
  EXPECT_EQ(connect().get("/").status, 200);
  EXPECT_EQ(exchange->request.body, "body");
  // Large enough that the server writes again after the client's side has reset the connection.
  exchange->response.body.assign(TestHandler::kLargeTail, 'x');
  exchange.reset();
  EXPECT_EQ(connect().get("/").status, 200);
}

TEST_P(Http, EndsSlowAndIdleConnections) {
  settings_.request_timeout = 500ms;
  settings_.idle_timeout = 500ms;
  Client waiting = connect();
  waiting.send(post("/defer", ""));
  Client deaf = connect();
  deaf.send("GET /large HTTP/1.1\r\n\r\n");
  Client silent(server_->url());
  EXPECT_TRUE(refused(connect().ask("GET / HTTP/1.1\r\nA: "), 408, "--request-timeout-seconds"));
  EXPECT_TRUE(connect().closed());
  EXPECT_TRUE(silent.closed());
  handler_.take_deferred();
  EXPECT_EQ(waiting.receive().status, 200);
  server_->stop(1h);  // Returns only if the response that nobody reads is given up.
  EXPECT_LT(deaf.drain(), TestHandler::kLargeTail);
}

TEST_P(Http, ANewConnectionReplacesTheStalest) {
  settings_.threads = 1;
  settings_.max_connections = 3;
  Client waiting = connect();
  waiting.send(post("/defer", ""));
  std::shared_ptr<Exchange> exchange = handler_.take_deferred();
  Client active = connect();
  Client slow = connect();
  EXPECT_EQ(slow.get("/").status, 200);
  EXPECT_EQ(active.get("/").status, 200);
  slow.send("GET /");

  EXPECT_EQ(connect().get("/").status, 200);
  EXPECT_TRUE(slow.closed());
  EXPECT_EQ(active.get("/").status, 200);
  exchange.reset();
  EXPECT_EQ(waiting.receive().status, 200);
}

TEST_P(Http, LargeRequestsShareABudgetThatOnlyReceivedBytesSpend) {
  settings_.threads = 1;
  settings_.max_buffered_bytes = 150'000;
  const std::string body(100'000, 'b');
  Client promising = connect();
  promising.send("POST / HTTP/1.1\r\nContent-Length: 16000000\r\n\r\nlittle");
  Client first = connect();
  first.send(post("/defer", body));
  std::shared_ptr<Exchange> exchange = handler_.take_deferred();
  EXPECT_TRUE(refused(connect().ask(post("/", body)), 503, "--max-buffered-bytes"));
  EXPECT_EQ(connect().ask(post("/", "small")).status, 200);
  exchange.reset();
  EXPECT_EQ(first.receive().status, 200);
  EXPECT_EQ(connect().ask(post("/", body + body)).status, 200);
}

TEST_P(Http, StopFinishesWhatIsUnderWay) {
  settings_.threads = 1;
  Client idle = connect();
  Client sending = connect();
  EXPECT_EQ(
      sending.ask("PUT / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n").status,
      100);
  Client waiting = connect();
  waiting.send(post("/defer", ""));
  const std::string url = server_->url();
  std::future<void> stopped;
  std::shared_ptr<Exchange> exchange = handler_.take_deferred();

  stopped = std::async(std::launch::async, [this] { server_->stop(1h); });
  EXPECT_TRUE(idle.closed());
  EXPECT_THROW(Client{url}, std::runtime_error);
  EXPECT_EQ(sending.ask("a").body, "PUT / a");
  EXPECT_EQ(stopped.wait_for(0s), std::future_status::timeout);
  exchange.reset();
  EXPECT_EQ(waiting.receive().header("Connection"), "close");
}

TEST_P(Http, StopCutsOffAClientThatOutlastsTheGrace) {
  Client client = connect();
  EXPECT_EQ(
      client.ask("PUT / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n").status,
      100);
  server_->stop(20ms);
  EXPECT_TRUE(client.closed());
}

TEST_F(Serving, SaysWhyItCannotListen) {
  start();
  EXPECT_TRUE(server_->loopback_only());
  const std::string taken = server_->url().substr(std::string_view("http://").size());
  EXPECT_TRUE(
      fails_with(Server::listen({.listen = taken}), ErrorCode::kBadInput, "already in use"));
  for (const char* address :
       {"", "8081", ":8081", "localhost:", "localhost:65536", "::1:8081", "http://localhost:8081"})
    EXPECT_TRUE(fails_with(Server::listen({.listen = address}), ErrorCode::kBadInput, "HOST:PORT"))
        << address;
  EXPECT_TRUE(must(Server::listen({.listen = "localhost:0"}))->url().starts_with("http://127."));
}

TEST_F(Serving, AcceptsAgainAfterRunningOutOfDescriptors) {
  start();
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  const rlimit few{128, files.rlim_max};
  ASSERT_EQ(::setrlimit(RLIMIT_NOFILE, &few), 0);
  std::vector<int> hoard;
  for (int file; (file = ::open("/dev/null", O_RDONLY)) >= 0;) hoard.push_back(file);

  // Each client takes the one free descriptor, or finds that the server has.
  std::list<Client> clients;
  while (clients.size() < 3) {
    ::close(hoard.back());
    hoard.pop_back();
    try {
      clients.emplace_back(server_->url());
    } catch (const std::runtime_error&) {
    }
    std::this_thread::sleep_for(5ms);
  }
  for (const int file : hoard) ::close(file);
  ::setrlimit(RLIMIT_NOFILE, &files);
  for (Client& client : clients) EXPECT_EQ(client.get("/").status, 200);
}

class Tls : public Serving {
 protected:
  Tls() {
    settings_.tls = certificates_.for_server();
    settings_.tls.client_ca_file = certificates_.path("ca.crt");
    certificates_.issue("known", "café, inc", "ca");
    certificates_.issue("stranger", "café, inc", "stranger");
  }

  Client connect(const std::string& identity = "") {
    return Client(server_->url(), &certificates_, identity);
  }
};

TEST_F(Tls, NamesOnlyAVerifiedClient) {
  start();
  EXPECT_TRUE(server_->url().starts_with("https://"));
  EXPECT_EQ(connect("known").get("/certificate").body, "CN=café\\, inc");
  const Reply anonymous = connect().get("/certificate");
  EXPECT_EQ(anonymous.status, 200);
  EXPECT_EQ(anonymous.body, "");
  EXPECT_EQ(connect("stranger").get("/certificate").status, 0);
  EXPECT_TRUE(refused(Client(server_->url()).get("/"), 400, "https://"));
}

TEST_F(Tls, CanRequireAClientCertificate) {
  settings_.tls.require_client_certificate = true;
  start();
  EXPECT_EQ(connect("known").get("/").status, 200);
  EXPECT_EQ(connect().get("/").status, 0);
}

TEST_F(Tls, TakesUpARenewedCertificateOnceItsKeyIsThere) {
  start();
  Client early = connect();
  certificates_.issue("renewed", "second", "ca");
  std::filesystem::rename(certificates_.path("renewed.crt"), settings_.tls.certificate_file);
  EXPECT_EQ(connect().server_subject(), "CN=first");
  std::filesystem::rename(certificates_.path("renewed.key"), settings_.tls.key_file);
  EXPECT_EQ(connect().server_subject(), "CN=second");
  EXPECT_EQ(early.get("/").status, 200);
}

TEST_F(Tls, LoadsFilesSavedOnWindows) {
  for (const std::string& path : {settings_.tls.certificate_file, settings_.tls.key_file}) {
    std::string text = "\xEF\xBB\xBF";
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) text += line + "\r\n";
    std::ofstream(path) << text;
  }
  start();
  EXPECT_EQ(connect().server_subject(), "CN=first");
}

TEST_F(Tls, SaysWhichFileIsWrong) {
  const auto file = [this](const char* name) { return certificates_.path(name); };
  const std::pair<TlsSettings, const char*> cases[] = {
      {{file("server.crt")}, "both a certificate file and a key file"},
      {{.client_ca_file = file("ca.crt")}, "both a certificate file and a key file"},
      {{file("absent.crt"), file("server.key")}, "absent.crt\": No such file"},
      {{file("server.key"), file("server.key")}, "holds the server's certificate"},
      {{file("server.crt"), file("known.key")}, "known.key\": key values mismatch"},
      {{file("server.crt"), file("server.key"), file("ca.key")}, "client CA"},
      {{file("server.crt"), file("server.key"), "", true}, "needs a client CA"},
  };
  for (const auto& [tls, part] : cases) {
    settings_.tls = tls;
    EXPECT_TRUE(fails_with(Server::listen(settings_), ErrorCode::kBadInput, part)) << part;
  }
}

}  // namespace
}  // namespace cadastre::http
