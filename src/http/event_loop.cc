#include "http/event_loop.h"

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>

#include "http/connection.h"

namespace cadastre::http {
namespace {

namespace asio = boost::asio;
using Clock = LoopState::Clock;
using std::chrono::milliseconds;

constexpr milliseconds kShortestSweepPeriod{10};
// The Date header is renewed by the sweep too.
constexpr milliseconds kLongestSweepPeriod{1000};

class AsioEventLoop final : public EventLoop {
 public:
  AsioEventLoop(const ServerSettings& settings, InputBuffer::Budget& budget, Handler& handler)
      : state_{io_, settings, budget, handler} {
    sweep();
    thread_ = std::jthread([this] { io_.run(); });
  }

  size_t load() const override { return state_.load; }

  void adopt(Accepted accepted, TlsSession session, bool replacing) override {
    ++state_.load;
    asio::post(io_, [this, accepted = std::move(accepted), session = std::move(session),
                     replacing]() mutable {
      open_connection(state_, std::move(accepted), std::move(session));
      if (replacing) close_stalest();
    });
  }

  void stop(milliseconds grace) override {
    asio::post(io_, [this, grace] {
      state_.stopping = true;
      end_of_grace_ = Clock::now() + grace;
      timer_.cancel();
    });
  }

 private:
  void close_stalest() {
    for (const auto& connection : state_.connections)
      if (connection->cut_off()) return;
  }

  milliseconds sweep_period() const {
    if (state_.stopping) return kShortestSweepPeriod;
    const ServerSettings& settings = state_.settings;
    return std::clamp(std::min(settings.request_timeout, settings.idle_timeout) / 4,
                      kShortestSweepPeriod, kLongestSweepPeriod);
  }

  // One pass over the connections stands in for a timer on each. The loop runs as long as this
  // repeats.
  void sweep() {
    const Clock::time_point now = Clock::now();
    state_.last_sweep = now;
    state_.next_sweep = now + sweep_period();
    state_.writer.set_date(std::chrono::system_clock::now());
    for (const auto& connection : state_.connections) {
      if (now >= end_of_grace_) connection->cut_off();
      connection->sweep();
    }
    if (state_.stopping && state_.connections.empty()) return;
    timer_.expires_at(state_.next_sweep);
    timer_.async_wait([this](const boost::system::error_code&) { sweep(); });
  }

  // Other threads only post to it, so its sockets need no locks.
  asio::io_context io_{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};
  asio::steady_timer timer_{io_};
  LoopState state_;
  Clock::time_point end_of_grace_ = Clock::time_point::max();
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<EventLoop> EventLoop::start(const ServerSettings& settings,
                                            InputBuffer::Budget& budget, Handler& handler) {
  return std::make_unique<AsioEventLoop>(settings, budget, handler);
}

}  // namespace cadastre::http
