#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "cadastre/result.h"
#include "http/exchange.h"

namespace cadastre::http {

// PEM files. A connection made after they have changed uses the new ones, if those load.
struct TlsSettings {
  // The server's certificate, then any intermediate ones. Empty means plain HTTP.
  std::string certificate_file;
  std::string key_file;
  // If set, clients are asked for a certificate, and one that these did not issue is refused.
  std::string client_ca_file;
  bool require_client_certificate = false;
};

struct ServerSettings {
  // HOST:PORT or [IPv6]:PORT. Port 0 takes a free one.
  std::string listen = "127.0.0.1:8081";
  // Event loops; 0 means one for each core that the process may use.
  int threads = 0;
  size_t max_body_bytes = size_t{16} << 20;
  size_t max_header_bytes = size_t{64} << 10;
  // Memory for all the large requests under way, and as much for the answers. Past it, further
  // large ones get 503.
  size_t max_buffered_bytes = size_t{512} << 20;
  // Past it, a new connection replaces the one that has gone longest without an answer. It is
  // lowered to what the limit on open files allows.
  size_t max_connections = 20'000;
  // For a client to send one whole request, and again to take its response.
  std::chrono::milliseconds request_timeout = std::chrono::seconds(60);
  std::chrono::milliseconds idle_timeout = std::chrono::minutes(10);
  TlsSettings tls;
};

// An HTTP/1.1 server.
class Server {
 public:
  // Binds the address, and accepts nothing before start(). Raises the process's soft limit on open
  // files to its hard one.
  static Result<std::unique_ptr<Server>> listen(const ServerSettings& settings);
  virtual ~Server() = default;

  // With the port that was bound, such as "http://127.0.0.1:8081".
  virtual std::string url() const = 0;
  virtual bool loopback_only() const = 0;

  // Serves on threads of its own. `handler` must last until stop() has returned.
  virtual void start(Handler& handler) = 0;
  // Stops accepting, closes idle connections, and returns once the requests under way are
  // answered. Clients that are still sending or receiving after `grace` are cut off; a deferred
  // response is waited for however long it takes.
  virtual void stop(std::chrono::milliseconds grace) = 0;
};

}  // namespace cadastre::http
