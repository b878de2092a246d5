#include "http/event_loop.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

namespace cadastre::http {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kShortestSweepPeriod{10};
// The Date header is renewed by the sweep too.
constexpr milliseconds kLongestSweepPeriod{1000};
constexpr size_t kEventsPerWait = 128;

milliseconds sweep_period(const LoopState& state) {
  if (state.stopping) return kShortestSweepPeriod;
  return std::clamp(std::min(state.settings.request_timeout, state.settings.idle_timeout) / 4,
                    kShortestSweepPeriod, kLongestSweepPeriod);
}

// Writing to a client that has gone then fails, instead of ending the process.
void block_sigpipe() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGPIPE);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

void EventLoop::post(const auto& add_to_mail) {
  // The lock is held to the end: once the loop has the mail, it may finish and be destroyed.
  const std::lock_guard lock(mail_mutex_);
  add_to_mail();
  if (!std::exchange(doorbell_rung_, true)) ::eventfd_write(doorbell_.get(), 1);
}

EventLoop::EventLoop(const ServerSettings& settings, Budgets& budgets, Handler& handler)
    : epoll_(::epoll_create1(EPOLL_CLOEXEC)),
      doorbell_(::eventfd(0, EFD_CLOEXEC)),
      sweep_timer_(::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)),
      state_{settings, budgets, handler, [this](Connection& connection) {
               post([&] { mail_.resumed.push_back(&connection); });
             }} {
  // Being edge-triggered, neither has to be read.
  if (!watch(EPOLL_CTL_ADD, doorbell_.get(), &doorbell_) ||
      !watch(EPOLL_CTL_ADD, sweep_timer_.get(), &sweep_timer_))
    throw std::system_error(errno, std::system_category(), "cannot start an event loop");
  thread_ = std::thread([this] { run(); });
}

void EventLoop::adopt(Transport transport, std::string peer_address, bool replacing) {
  ++load_;
  post([&] {
    mail_.arrivals.push_back({std::move(transport), std::move(peer_address), replacing});
  });
}

void EventLoop::stop(milliseconds grace) {
  post([&] { mail_.end_of_grace = Clock::now() + grace; });
}

void EventLoop::run() {
  block_sigpipe();
  sweep();
  std::array<epoll_event, kEventsPerWait> events;
  while (!state_.stopping || !state_.connections.empty()) {
    const int count = ::epoll_wait(epoll_.get(), events.data(), events.size(), -1);
    bool has_mail = false;
    bool sweep_due = false;
    for (const epoll_event& event : std::span(events.data(), std::max(count, 0))) {
      if (event.data.ptr == &doorbell_) {
        has_mail = true;
      } else if (event.data.ptr == &sweep_timer_) {
        sweep_due = true;
      } else {
        Connection& connection = *static_cast<Connection*>(event.data.ptr);
        connection.transport().notice(event.events & EPOLLIN,
                                      event.events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR));
        follow(connection, connection.advance());
      }
    }
    // These come last, since they may destroy a connection that one of the events names.
    if (has_mail) read_mail();
    if (sweep_due) sweep();
  }
}

void EventLoop::read_mail() {
  std::unique_lock lock(mail_mutex_);
  Mail mail = std::exchange(mail_, {});
  doorbell_rung_ = false;
  lock.unlock();

  for (Connection* connection : mail.resumed) follow(*connection, connection->resume());
  for (Arrival& arrival : mail.arrivals) open(std::move(arrival));
  if (mail.end_of_grace) {
    state_.stopping = true;
    end_of_grace_ = *mail.end_of_grace;
    sweep();
  }
}

void EventLoop::open(Arrival arrival) {
  std::list<Connection>& connections = state_.connections;
  Connection& connection = connections.emplace_back(state_, std::move(arrival.transport),
                                                    std::move(arrival.peer_address));
  connection.place = std::prev(connections.end());
  // Its first event, that the socket is writable, comes at once.
  if (!watch(EPOLL_CTL_ADD, connection.transport().socket(), &connection)) {
    follow(connection, Step::kEnded);
  } else if (arrival.replacing) {
    follow(*std::ranges::find(connections, false, &Connection::with_handler), Step::kEnded);
  }
}

// One pass over the connections stands in for a timer on each.
void EventLoop::sweep() {
  const Clock::time_point now = Clock::now();
  const milliseconds period = sweep_period(state_);
  state_.next_sweep = now + period;
  state_.writer.set_date(std::chrono::system_clock::now());
  const itimerspec timer{.it_value = {period.count() / 1000, period.count() % 1000 * 1'000'000}};
  ::timerfd_settime(sweep_timer_.get(), 0, &timer, nullptr);

  for (auto next = state_.connections.begin(); next != state_.connections.end();) {
    Connection& connection = *next++;
    const bool cut_off = now >= end_of_grace_ && !connection.with_handler();
    follow(connection, cut_off ? Step::kEnded : connection.sweep(now));
  }
}

bool EventLoop::watch(int operation, int descriptor, void* subject) {
  epoll_event event{.events = EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET, .data = {subject}};
  return ::epoll_ctl(epoll_.get(), operation, descriptor, &event) == 0;
}

void EventLoop::follow(Connection& connection, Step step) {
  const int socket = connection.transport().socket();
  // Watching anew queues an event for a socket that is ready, behind those of the others.
  if (step == Step::kMoved) watch(EPOLL_CTL_MOD, socket, &connection);
  if (step != Step::kEnded) return;
  watch(EPOLL_CTL_DEL, socket, nullptr);
  --load_;
  state_.connections.erase(connection.place);
}

}  // namespace cadastre::http
