#pragma once

#include <atomic>
#include <chrono>
#include <list>
#include <memory>

#include "http/exchange.h"
#include "http/input_buffer.h"
#include "http/listener.h"
#include "http/response_writer.h"
#include "http/server.h"
#include "http/tls.h"

namespace boost::asio {
class io_context;
}

namespace cadastre::http {

// A client, as its event loop sees it. It removes itself from the loop once it has ended, which
// is never within one of these calls.
class Connection {
 public:
  virtual ~Connection() = default;
  // Starts to close it if its time has run out, or if it is idle and the loop is stopping.
  virtual void sweep() = 0;
  // Closes it at once. False if it is closed already, or if its request is with the handler.
  virtual bool cut_off() = 0;
};

// What the connections of one event loop share. Only that loop's thread uses it.
struct LoopState {
  using Clock = std::chrono::steady_clock;
  using Connections = std::list<std::unique_ptr<Connection>>;

  boost::asio::io_context& io;
  const ServerSettings& settings;
  InputBuffer::Budget& budget;
  Handler& handler;
  ResponseWriter writer = {};
  // The one that has gone longest without an answer comes first.
  Connections connections = {};
  // Open sockets, and those on their way to this loop. The accepting thread uses it too.
  std::atomic<size_t> load = 0;
  // The next sweep. Time limits count from it, so no request has to read the clock.
  Clock::time_point next_sweep = Clock::now();
  Clock::time_point last_sweep = next_sweep;
  bool stopping = false;
};

// Adds a connection to the loop and starts to serve it, over TLS if `session` is set.
void open_connection(LoopState& loop, Accepted accepted, TlsSession session);

}  // namespace cadastre::http
