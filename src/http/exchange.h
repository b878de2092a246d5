#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cadastre/result.h"

namespace cadastre::http {

enum class Method { kGet, kPost, kPut, kDelete, kOther };

std::string_view name_of(Method method);

// The views are valid until the response is sent. HEAD arrives as GET.
struct Request {
  Method method = Method::kGet;
  std::string_view target;  // Path and query, still percent-encoded.
  std::vector<std::pair<std::string_view, std::string_view>> headers;
  std::string_view body;
  std::string_view peer_address;
  // The subject of the verified client certificate, or empty.
  std::string_view peer_certificate;

  // The first value of a header, named in any case; empty if it is absent.
  std::string_view header(std::string_view name) const;
};

// Starts as an empty 200. Its buffers are reused, so appending to them rarely allocates.
struct Response {
  int status = 200;
  std::string_view content_type;  // Static storage.
  // Further header lines; use add_header.
  std::string headers;
  std::string body;
  // Sent after `body` without being copied; `tail_owner` keeps it alive until then.
  std::string_view tail;
  std::shared_ptr<const void> tail_owner;
  // Any other large body gives way to a 503 while too many wait to be sent.
  bool reports_a_change = false;

  // Drops control characters from `value`, so that it cannot start another header.
  void add_header(std::string_view name, std::string_view value);
};

// One request and its response. The server adds Content-Length, Date and X-Request-ID.
class Exchange {
 public:
  Request request;
  Response response;

  // Holds the response back when Handler::handle returns. It is sent once the last copy of the
  // result is dropped, on any thread; until then the exchange belongs to the holder.
  virtual std::shared_ptr<Exchange> defer() = 0;

 protected:
  ~Exchange() = default;
};

// Called on the event loops, several at once: it must not block.
class Handler {
 public:
  virtual ~Handler() = default;
  virtual void handle(Exchange& exchange) = 0;
  // Writes the answer to a request that the server itself turns down: malformed, or past a limit.
  virtual void refuse(const Error& error, Response& response) = 0;
};

}  // namespace cadastre::http
