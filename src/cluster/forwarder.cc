#include "cluster/forwarder.h"

#include <fmt/core.h>

#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "base/json.h"
#include "cluster/relay.h"

namespace cadastre {
namespace cluster {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMostHeld = 4096;
constexpr std::chrono::milliseconds kPauseBetweenTries{100};
constexpr int kLookForLeaderEveryMs = 20;

struct Held {
  ForwardedWrite write;
  Clock::time_point deadline;
  Clock::time_point next_try;
  std::optional<Relay> relay;
  std::string obstacle = "no node leads; the nodes' logs say why";
};

// Gives true, for advance().
bool refuse(const ForwardedWrite& write, std::string message) {
  write.refuse({ErrorCode::kUnavailable, std::move(message)});
  return true;
}

class CurlForwarder final : public Forwarder {
 public:
  CurlForwarder(const Store& store, ForwardingSettings settings)
      : store_(store), settings_(std::move(settings)), thread_([this] { run(); }) {}

  ~CurlForwarder() override {
    stopping_ = true;
    curl_multi_wakeup(transfers_.get());
  }

  void forward(ForwardedWrite write) override {
    if (!write.exchange->request.header(kForwardedHeader).empty())
      return write.refuse({ErrorCode::kMisdirected, "This node does not lead."});
    if (held_count_ >= kMostHeld)
      return void(refuse(write, "Too many writes are waiting for the leader. Try again."));
    {
      const std::lock_guard lock(mutex_);
      Held& held = arrived_.emplace_back();
      held.write = std::move(write);
      held.deadline = Clock::now() + settings_.patience;
    }
    ++held_count_;
    curl_multi_wakeup(transfers_.get());
  }

 private:
  void run() {
    std::list<Held> held;
    while (!stopping_) {
      int running = 0;
      curl_multi_perform(transfers_.get(), &running);
      Relay::collect_ended(transfers_.get());
      take_arrivals(held);
      const StoreStatus status = held.empty() ? StoreStatus() : store_.status();
      held_count_ -= held.remove_if([&](Held& one) { return advance(one, status); });
      curl_multi_poll(transfers_.get(), nullptr, 0, held.empty() ? 60'000 : kLookForLeaderEveryMs,
                      nullptr);
    }
    take_arrivals(held);
    for (Held& one : held) {
      one.relay.reset();
      refuse(one.write, "This node is stopping.");
    }
  }

  void take_arrivals(std::list<Held>& held) {
    const std::lock_guard lock(mutex_);
    held.splice(held.end(), arrived_);
  }

  // Says whether the write has been dealt with.
  bool advance(Held& held, const StoreStatus& status) {
    const Clock::time_point now = Clock::now();
    if (held.relay) {
      const bool still_hopeful =
          held.relay->leader_url() == status.leader_url && status.reachable && now < held.deadline;
      if (!held.relay->ended() && still_hopeful) return false;
      if (conclude_try(held)) return true;
      held.next_try = now + kPauseBetweenTries;
    }
    if (!status.reachable)
      return refuse(held.write, "The store is out of reach. Try again once it is back.");
    if (now >= held.deadline)
      return refuse(held.write, fmt::format("The write did not reach a leader in {} ms: {}.",
                                            settings_.patience.count(), held.obstacle));
    if (status.writable) {
      held.write.run_here();
      return true;
    }
    if (!status.leader_url.empty() && now >= held.next_try)
      held.relay.emplace(transfers_.get(), settings_, held.write, status.leader_url);
    return false;
  }

  static bool conclude_try(Held& held) {
    Relay& relay = *held.relay;
    const int status = relay.status();
    const bool misdirected = status == static_cast<int>(ErrorCode::kMisdirected);
    if (status != 0 && !misdirected) {
      relay.move_answer_to(held.write.exchange->response);
      held.relay.reset();
      return true;
    }
    const bool may_have_acted = !misdirected && relay.request_was_sent();
    held.obstacle =
        fmt::format("the leader was {}, but {}", quote(relay.leader_url()), relay.failure());
    held.relay.reset();
    if (held.write.repeatable || !may_have_acted) return false;
    return refuse(held.write, fmt::format("The write may or may not have happened: {}. Look before "
                                          "you repeat it.",
                                          held.obstacle));
  }

  const Store& store_;
  const ForwardingSettings settings_;
  const Owned<CURLM, curl_multi_cleanup> transfers_{curl_multi_init()};
  std::mutex mutex_;
  std::list<Held> arrived_;
  std::atomic<size_t> held_count_ = 0;
  std::atomic<bool> stopping_ = false;
  std::jthread thread_;
};

}  // namespace
}  // namespace cluster

std::unique_ptr<Forwarder> Forwarder::create(const Store& store, ForwardingSettings settings) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  return std::make_unique<cluster::CurlForwarder>(store, std::move(settings));
}

}  // namespace cadastre
