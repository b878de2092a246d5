#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cadastre/result.h"

namespace cadastre::http {

// A connection that was just accepted. Whoever holds it must close `socket`.
struct Accepted {
  int socket = -1;
  std::string peer_address;
};

// A bound TCP port.
class Listener {
 public:
  // `address` is HOST:PORT or [IPv6]:PORT.
  static Result<std::unique_ptr<Listener>> bind(std::string_view address);

  explicit Listener(int socket) : socket_(socket) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  // HOST:PORT in numbers, with the port that was bound.
  const std::string& address() const { return address_; }
  bool loopback_only() const;

  // Waits for a connection, through any shortage of descriptors. Empty after stop().
  std::optional<Accepted> accept();
  // Safe to call from another thread.
  void stop();

 private:
  const int socket_;
  std::string address_;
  std::atomic<bool> stopped_ = false;
};

}  // namespace cadastre::http
