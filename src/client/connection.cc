#include "client/connection.h"

#include <fmt/core.h>

#include <utility>

namespace cadastre::client {
namespace {

CURL* new_handle() {
  [[maybe_unused]] static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  return curl_easy_init();
}

curl_slist* new_headers() {
  curl_slist* list = nullptr;
  for (const char* line :
       {"Accept: application/vnd.schemaregistry.v1+json, application/json",
        "Content-Type: application/vnd.schemaregistry.v1+json",
        "Confluent-Accept-Unknown-Properties: true",
        // Left empty, which stops libcurl from waiting for leave to send a large body.
        "Expect:"})
    list = curl_slist_append(list, line);
  return list;
}

const char* name_of(Client::Method method) {
  constexpr const char* kNames[] = {"GET", "POST", "PUT", "DELETE"};
  return kNames[static_cast<int>(method)];
}

const char* unless_empty(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace

Connection::Connection(const ClientSettings& settings)
    : max_answer_bytes_(settings.max_answer_bytes), headers_(new_headers()), handle_(new_handle()) {
  set(CURLOPT_HTTPHEADER, headers_.get());
  set(CURLOPT_USERAGENT, "cadastre");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TCP_KEEPALIVE, 1L);
  // A subject may be called "..".
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(settings.connect_timeout.count()));
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(settings.timeout.count()));
  set(CURLOPT_ERRORBUFFER, error_);
  set(CURLOPT_WRITEFUNCTION, &Connection::receive);
  set(CURLOPT_WRITEDATA, this);
  set(CURLOPT_SSLCERT, unless_empty(settings.certificate_file));
  set(CURLOPT_SSLKEY, unless_empty(settings.key_file));
  if (!settings.ca_file.empty()) {
    set(CURLOPT_CAINFO, settings.ca_file.c_str());
    set(CURLOPT_CAPATH, nullptr);
  }
}

Attempt Connection::send(const Node& node, const Call& call, const std::string& bearer_token) {
  set(CURLOPT_URL, (node.url + std::string(call.path)).c_str());
  set_credentials(node, bearer_token);
  if (call.method == Client::Method::kPost || call.method == Client::Method::kPut ||
      !call.body.empty()) {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(call.body.size()));
    set(CURLOPT_POSTFIELDS, call.body.empty() ? "" : call.body.data());
  } else {
    set(CURLOPT_HTTPGET, 1L);
  }
  set(CURLOPT_CUSTOMREQUEST, name_of(call.method));
  // libcurl itself sends a request again when a reused connection closes without an answer.
  set(CURLOPT_FRESH_CONNECT, static_cast<long>(call.method == Client::Method::kDelete));

  const CURLcode code = curl_easy_perform(handle_.get());
  Attempt attempt{.text = std::exchange(answer_, {})};
  if (code != CURLE_OK) return failure(code);
  curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &attempt.status);
  return attempt;
}

void Connection::set_credentials(const Node& node, const std::string& bearer_token) {
  set(CURLOPT_HTTPAUTH, bearer_token.empty() ? CURLAUTH_BASIC : CURLAUTH_BEARER);
  set(CURLOPT_XOAUTH2_BEARER, unless_empty(bearer_token));
  set(CURLOPT_USERNAME, unless_empty(node.username));
  set(CURLOPT_PASSWORD, unless_empty(node.password));
}

Attempt Connection::failure(CURLcode code) const {
  using enum Attempt::Outcome;
  const std::string cause = error_[0] ? error_ : curl_easy_strerror(code);
  switch (code) {
    case CURLE_WRITE_ERROR:
      return {kFutile, 0,
              fmt::format("the answer is over max_answer_bytes ({})", max_answer_bytes_)};
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_URL_MALFORMAT:
      return {kFutile, 0, cause};
    default:
      long sent = 0;
      curl_easy_getinfo(handle_.get(), CURLINFO_REQUEST_SIZE, &sent);
      return {sent == 0 ? kNotSent : kBroken, 0, cause};
  }
}

size_t Connection::receive(char* bytes, size_t, size_t count, void* self) {
  Connection& connection = *static_cast<Connection*>(self);
  if (connection.answer_.size() + count > connection.max_answer_bytes_) return 0;
  connection.answer_.append(bytes, count);
  return count;
}

}  // namespace cadastre::client
