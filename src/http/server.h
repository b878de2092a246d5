#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "cadastre/result.h"
#include "http/exchange.h"

namespace cadastre::http {

struct ServerSettings {
  // HOST:PORT or [IPv6]:PORT. Port 0 takes a free one.
  std::string listen = "127.0.0.1:8081";
  // Event loops; 0 means one for each core that the process may use.
  int threads = 0;
  size_t max_body_bytes = size_t{16} << 20;
  size_t max_header_bytes = size_t{64} << 10;
};

// An HTTP/1.1 server.
class Server {
 public:
  // Binds the address, and accepts nothing before start().
  static Result<std::unique_ptr<Server>> listen(const ServerSettings& settings);
  virtual ~Server() = default;

  // With the port that was bound, such as "http://127.0.0.1:8081".
  virtual std::string url() const = 0;
  virtual bool loopback_only() const = 0;

  // Serves on threads of its own. `handler` must last until stop() has returned.
  virtual void start(Handler& handler) = 0;
  // Stops accepting, closes idle connections, and returns once the requests under way are
  // answered. Clients that are still sending or receiving after `grace` are cut off.
  virtual void stop(std::chrono::milliseconds grace) = 0;
};

}  // namespace cadastre::http
