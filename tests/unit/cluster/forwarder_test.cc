#include "cluster/forwarder.h"

#include <atomic>
#include <future>
#include <mutex>

#include "cluster/peer_url.h"
#include "expect_result.h"
#include "http/server.h"

namespace cadastre {
namespace {

using namespace std::chrono_literals;

// Says what a test tells it to about who leads.
class Election final : public Store {
 public:
  void announce(StoreStatus status) {
    const std::lock_guard lock(mutex_);
    status_ = std::move(status);
  }
  StoreStatus status() const override {
    const std::lock_guard lock(mutex_);
    return status_;
  }
  Result<void> start(Replica&) override { return {}; }
  Result<void> write(const std::function<std::vector<Record>()>&) override { return {}; }
  bool shared() const override { return true; }
  Result<void> catch_up() override { return {}; }
  std::string location() const override { return {}; }

 private:
  mutable std::mutex mutex_;
  StoreStatus status_{.writable = false};
};

class Leader final : public http::Handler {
 public:
  explicit Leader(std::function<void(http::Exchange&)> answer) : answer_(std::move(answer)) {
    server_->start(*this);
  }
  ~Leader() override { server_->stop(0ms); }
  StoreStatus status() const { return {.writable = false, .leader_url = server_->url()}; }
  void handle(http::Exchange& exchange) override { answer_(exchange); }
  void refuse(const Error&, http::Response& response) override { response.status = 400; }

 private:
  std::function<void(http::Exchange&)> answer_;
  std::unique_ptr<http::Server> server_ =
      must(http::Server::listen({.listen = "127.0.0.1:0", .threads = 1}));
};

class Forwarding : public testing::Test, public http::Exchange {
 protected:
  Forwarding() { request = {http::Method::kPost, "/subjects/%2F/../versions?a=b", {}, "body"}; }

  // The future gives "answered", "here" or the refusal, once the exchange is let go.
  std::future<std::string> forward(bool repeatable, std::chrono::milliseconds patience = 30s) {
    forwarder_ = Forwarder::create(election_, {.patience = patience});
    forwarder_->forward({defer(), repeatable, [this] { outcome_ = "here"; },
                         [this](const Error& error) { outcome_ = error.message; }});
    return done_.get_future();
  }

  std::shared_ptr<Exchange> defer() override {
    return {this, [this](Exchange*) { done_.set_value(outcome_); }};
  }

  // A leader takes the write and stalls; then this node comes to lead.
  std::string outcome_after_a_stall(bool repeatable) {
    std::promise<std::shared_ptr<Exchange>> taken;
    const Leader leader([&](Exchange& exchange) { taken.set_value(exchange.defer()); });
    election_.announce(leader.status());
    std::future<std::string> outcome = forward(repeatable);
    const std::shared_ptr<Exchange> stalled = taken.get_future().get();
    election_.announce({.writable = true});
    return outcome.get();
  }

  Election election_;

 private:
  std::string outcome_ = "answered";
  std::promise<std::string> done_;
  std::unique_ptr<Forwarder> forwarder_;
};

TEST_F(Forwarding, PassesTheRequestOnAndRelaysTheAnswer) {
  const Leader leader([](Exchange& exchange) {
    const http::Request& got = exchange.request;
    for (const std::string_view part : {got.target, got.header("Authorization"), got.body})
      exchange.response.body.append(part).append("|");
    exchange.response.status = 401;
    exchange.response.add_header("WWW-Authenticate", "Basic");
  });
  election_.announce(leader.status());
  request.headers = {{"authorization", "Bearer abc"}, {"Transfer-Encoding", "chunked"}};
  EXPECT_EQ(forward(false).get(), "answered");
  EXPECT_EQ(response.status, 401);
  EXPECT_EQ(response.body, "/subjects/%2F/../versions?a=b|Bearer abc|body|");
  EXPECT_EQ(response.headers, "WWW-Authenticate: Basic\r\n");
}

TEST_F(Forwarding, NeverForwardsTwice) {
  request.headers = {{"X-Cadastre-Forwarded", "true"}};
  EXPECT_EQ(forward(true).get(), "This node does not lead.");
}

TEST_F(Forwarding, TriesAgainWhileTheLeaderHasNotTakenOver) {
  std::atomic<int> tries = 0;
  const Leader leader([&](Exchange& exchange) {
    EXPECT_NE(exchange.request.header("X-Cadastre-Forwarded"), "");
    exchange.response.status = ++tries < 3 ? 421 : 200;
  });
  election_.announce(leader.status());
  EXPECT_EQ(forward(false).get(), "answered");
  EXPECT_EQ(response.status, 200);
}

TEST_F(Forwarding, RepeatsARepeatableWriteThatAStalledLeaderHas) {
  EXPECT_EQ(outcome_after_a_stall(true), "here");
}

TEST_F(Forwarding, DoesNotRepeatAnyOther) {
  EXPECT_TRUE(outcome_after_a_stall(false).starts_with("The write may or may not have happened"));
}

TEST_F(Forwarding, GivesUpOnALeaderThatIsGoneAndNamesIt) {
  election_.announce(Leader(nullptr).status());
  const std::string outcome = forward(false, 500ms).get();
  EXPECT_TRUE(outcome.starts_with("The write did not reach a leader")) << outcome;
  EXPECT_NE(outcome.find(election_.status().leader_url), std::string::npos) << outcome;
}

TEST(UrlForPeers, IsOneThatOthersCanUse) {
  EXPECT_EQ(must(url_for_peers("", "http://127.0.0.1:80")), "http://127.0.0.1:80");
  EXPECT_EQ(must(url_for_peers("https://node:1/", "http://0.0.0.0:80")), "https://node:1");
  const std::string named = must(url_for_peers("", "http://0.0.0.0:80"));
  EXPECT_EQ(named, must(url_for_peers("", "http://[::]:80")));
  EXPECT_TRUE(named.starts_with("http://") && named.ends_with(":80"));
  for (const char* bad : {"node:1", "ftp://node", "http://", "http://a:b@node", "http://node/x"})
    EXPECT_TRUE(fails_with(url_for_peers(bad, ""), ErrorCode::kBadInput, "HOST:PORT")) << bad;
}

}  // namespace
}  // namespace cadastre
