#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cadastre/result.h"
#include "http/descriptor.h"

namespace cadastre::http {

struct Accepted {
  Descriptor socket;  // Non-blocking.
  std::string peer_address;
};

// A bound TCP port.
class Listener {
 public:
  // `address` is HOST:PORT or [IPv6]:PORT.
  static Result<std::unique_ptr<Listener>> bind(std::string_view address);

  explicit Listener(Descriptor socket) : socket_(std::move(socket)) {}

  // HOST:PORT in numbers, with the port that was bound.
  const std::string& address() const { return address_; }
  bool loopback_only() const;

  // Waits for a connection, through any shortage of descriptors. Empty after stop().
  std::optional<Accepted> accept();
  // Safe to call from another thread.
  void stop();

 private:
  const Descriptor socket_;
  std::string address_;
  std::atomic<bool> stopped_ = false;
};

}  // namespace cadastre::http
