#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "http/connection.h"
#include "http/descriptor.h"

namespace cadastre::http {

// A thread that serves connections. Call it from any other thread.
//
// It uses epoll directly. Asio follows each response with a read that finds nothing, which is a
// third system call for a request that needs two.
class EventLoop {
 public:
  // The arguments must outlive it. Throws std::system_error if descriptors have run out.
  EventLoop(const ServerSettings& settings, Budgets& budgets, Handler& handler);
  // Call stop() first. Waits until the last connection has ended.
  ~EventLoop() { thread_.join(); }

  // How many connections it has.
  size_t load() const { return load_; }
  // With `replacing`, it closes the connection that has gone longest without an answer; that is
  // the new one if all the others are with the handler.
  void adopt(Transport transport, std::string peer_address, bool replacing);
  // As Server::stop, but it does not wait.
  void stop(std::chrono::milliseconds grace);

 private:
  using Clock = LoopState::Clock;

  struct Arrival {
    Transport transport;
    std::string peer_address;
    bool replacing;
  };
  // What other threads leave for the loop.
  struct Mail {
    std::vector<Arrival> arrivals;
    std::vector<Connection*> resumed;
    std::optional<Clock::time_point> end_of_grace;
  };

  void post(const auto& add_to_mail);
  void run();
  void read_mail();
  void open(Arrival arrival);
  void sweep();
  bool watch(int operation, int descriptor, void* subject);
  void follow(Connection& connection, Step step);

  const Descriptor epoll_;
  Descriptor doorbell_;
  Descriptor sweep_timer_;
  LoopState state_;
  Clock::time_point end_of_grace_ = Clock::time_point::max();
  std::atomic<size_t> load_ = 0;
  std::mutex mail_mutex_;
  Mail mail_;
  bool doorbell_rung_ = false;
  std::thread thread_;
};

}  // namespace cadastre::http
