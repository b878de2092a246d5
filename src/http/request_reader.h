#pragma once

#include <memory>
#include <span>

#include "cadastre/result.h"
#include "http/exchange.h"
#include "http/input_buffer.h"
#include "http/server.h"

namespace cadastre::http {

// What a request asks of the way that its response is sent.
struct Framing {
  bool head_only = false;
  bool http_1_0 = false;
  bool keep_alive = false;
  // Empty unless the request has exactly one that is not blank.
  std::string_view request_id;
};

// Turns one connection's bytes into requests, in place. It does no I/O.
class RequestReader {
 public:
  enum class Progress {
    kNeedsBytes,
    // The client waits for "100 Continue" before it sends the body. Reported once a request.
    kNeedsContinue,
    kComplete,
  };

  RequestReader(const ServerSettings& settings, Budget& budget);
  ~RequestReader();

  // Where to receive bytes, after parse() has asked for more.
  Result<std::span<char>> prepare();
  void commit(size_t count) { input_.commit(count); }
  bool empty() const { return input_.size() == 0; }

  // After an error, only describe() and abandon() may be called.
  Result<Progress> parse();
  // Gives the request as far as it was parsed. The views are valid until next() or prepare().
  Framing describe(Request& request) const;
  // Drops a complete request, and keeps the bytes that follow it.
  void next();
  void abandon() { input_.clear(); }

 private:
  class Parser;

  InputBuffer input_;
  std::unique_ptr<Parser> parser_;
};

}  // namespace cadastre::http
