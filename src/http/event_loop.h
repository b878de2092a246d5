#pragma once

#include <chrono>
#include <memory>

#include "http/input_buffer.h"
#include "http/listener.h"
#include "http/server.h"
#include "http/tls.h"

namespace cadastre::http {

// A thread that serves connections. Call it from any other thread.
class EventLoop {
 public:
  // The arguments must outlive it.
  static std::unique_ptr<EventLoop> start(const ServerSettings& settings,
                                          InputBuffer::Budget& budget, Handler& handler);
  // Call stop() first. Waits until the last connection has ended.
  virtual ~EventLoop() = default;

  // How many sockets it has open.
  virtual size_t load() const = 0;
  // With `replacing`, it closes the connection that has gone longest without an answer; that is
  // the new one if all the others are with the handler.
  virtual void adopt(Accepted accepted, TlsSession session, bool replacing) = 0;
  // As Server::stop, but it does not wait.
  virtual void stop(std::chrono::milliseconds grace) = 0;
};

}  // namespace cadastre::http
