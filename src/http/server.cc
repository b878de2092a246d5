#include "http/server.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "base/try.h"
#include "http/event_loop.h"
#include "http/listener.h"
#include "http/tls.h"

namespace cadastre::http {
namespace {

int usable_cores() {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

// Leaves descriptors over for the store, so that clients cannot make a write fail.
size_t connections_that_fit() {
  constexpr rlim_t kReserved = 512;
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  const rlimit raised{files.rlim_max, files.rlim_max};
  if (::setrlimit(RLIMIT_NOFILE, &raised) == 0) files = raised;
  return files.rlim_cur - std::min(kReserved, files.rlim_cur / 2);
}

// One thread accepts, and deals the connections out to the event loops.
class LoopServer final : public Server {
 public:
  LoopServer(const ServerSettings& settings, std::unique_ptr<Listener> listener,
             std::optional<TlsCredentials> tls)
      : settings_(settings),
        budgets_{Budget(settings.max_buffered_bytes), Budget(settings.max_buffered_bytes)},
        listener_(std::move(listener)),
        tls_(std::move(tls)) {
    if (settings_.threads <= 0) settings_.threads = usable_cores();
    settings_.max_connections = std::min(settings_.max_connections, connections_that_fit());
  }

  ~LoopServer() override { stop(std::chrono::milliseconds::zero()); }

  std::string url() const override {
    return (tls_ ? "https://" : "http://") + listener_->address();
  }

  bool loopback_only() const override { return listener_->loopback_only(); }

  void start(Handler& handler) override {
    for (int i = 0; i < settings_.threads; ++i)
      loops_.push_back(std::make_unique<EventLoop>(settings_, budgets_, handler));
    acceptor_ = std::thread([this] {
      while (std::optional<Accepted> accepted = listener_->accept()) deal(std::move(*accepted));
    });
  }

  void stop(std::chrono::milliseconds grace) override {
    listener_->stop();
    if (acceptor_.joinable()) acceptor_.join();
    for (const auto& loop : loops_) loop->stop(grace);
    loops_.clear();
  }

 private:
  void deal(Accepted accepted) {
    TlsSession session = tls_ ? tls_->new_session() : nullptr;
    if (tls_ && !session) return;
    size_t open = 0;
    for (const auto& loop : loops_) open += loop->load();
    const bool full = open >= settings_.max_connections;
    EventLoop& loop =
        full ? next_to_give_way(open) : **std::ranges::min_element(loops_, {}, &EventLoop::load);
    loop.adopt({std::move(accepted.socket), std::move(session)}, std::move(accepted.peer_address),
               full);
  }

  // The loops take turns, except for those that have few connections to choose from.
  EventLoop& next_to_give_way(size_t open) {
    for (size_t tries = 0; tries < loops_.size(); ++tries) {
      turn_ = (turn_ + 1) % loops_.size();
      if (2 * loops_[turn_]->load() * loops_.size() >= open) break;
    }
    return *loops_[turn_];
  }

  ServerSettings settings_;
  Budgets budgets_;
  const std::unique_ptr<Listener> listener_;
  std::optional<TlsCredentials> tls_;
  std::vector<std::unique_ptr<EventLoop>> loops_;
  size_t turn_ = 0;
  std::thread acceptor_;
};

bool asks_for_tls(const TlsSettings& tls) {
  return !tls.certificate_file.empty() || !tls.key_file.empty() || !tls.client_ca_file.empty() ||
         tls.require_client_certificate;
}

}  // namespace

Result<std::unique_ptr<Server>> Server::listen(const ServerSettings& settings) {
  std::optional<TlsCredentials> tls;
  if (asks_for_tls(settings.tls)) tls = TRY(TlsCredentials::load(settings.tls));
  std::unique_ptr<Listener> listener = TRY(Listener::bind(settings.listen));
  return std::make_unique<LoopServer>(settings, std::move(listener), std::move(tls));
}

}  // namespace cadastre::http
