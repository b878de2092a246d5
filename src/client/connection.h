#pragma once

#include <curl/curl.h>

#include <string>
#include <string_view>

#include "base/owned.h"
#include "cadastre/client.h"
#include "client/node.h"

namespace cadastre::client {

struct Call {
  Client::Method method = Client::Method::kGet;
  std::string_view path;
  std::string_view body;
};

// What came of one call to one node.
struct Attempt {
  enum class Outcome {
    kAnswered,
    kNotSent,  // No connection was made.
    kBroken,   // The node may have acted on the request.
    kFutile,   // Another try would end the same way: a certificate or a limit.
  };
  Outcome outcome = Outcome::kAnswered;
  long status = 0;
  std::string text;  // The answer's body, or why there is none.
};

// A libcurl handle, which keeps its sockets open between calls. For one thread at a time.
class Connection {
 public:
  explicit Connection(const ClientSettings& settings);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  Attempt send(const Node& node, const Call& call, const std::string& bearer_token);

 private:
  template <typename Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }
  void set_credentials(const Node& node, const std::string& bearer_token);
  Attempt failure(CURLcode code) const;
  static size_t receive(char* bytes, size_t, size_t count, void* self);

  const size_t max_answer_bytes_;
  Owned<curl_slist, curl_slist_free_all> headers_;
  Owned<CURL, curl_easy_cleanup> handle_;
  std::string answer_;
  char error_[CURL_ERROR_SIZE] = {};
};

}  // namespace cadastre::client
