#include "cluster/relay.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/text.h"

namespace cadastre::cluster {
namespace {

// These describe one connection, or are written by whoever sends the message.
constexpr std::string_view kHopHeaders[] = {"Connection",
                                            "Content-Length",
                                            "Date",
                                            "Expect",
                                            "Host",
                                            "Keep-Alive",
                                            "Upgrade",
                                            "TE",
                                            "Transfer-Encoding",
                                            "Proxy-Authorization",
                                            kForwardedCertificateHeader};

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::any_of(names, [&](auto other) { return equals_ignoring_case(name, other); });
}

size_t receive(char* bytes, size_t, size_t count, void* answer) {
  static_cast<std::string*>(answer)->append(bytes, count);
  return count;
}

}  // namespace

Relay::Relay(CURLM* transfers, const ForwardingSettings& settings, const ForwardedWrite& write,
             std::string leader_url)
    : transfers_(transfers), leader_url_(std::move(leader_url)) {
  const http::Request& request = write.exchange->request;
  for (const auto& [name, value] : request.headers)
    if (!is_among(kHopHeaders, name)) add_header(fmt::format("{}: {}", name, value));
  add_header(fmt::format("{}: {}", kForwardedHeader,
                         request.peer_address.empty() ? "unknown" : request.peer_address));
  if (!request.peer_certificate.empty())
    add_header(
        fmt::format("{}: {}", kForwardedCertificateHeader, to_base64(request.peer_certificate)));
  // Left empty, which stops libcurl from adding its own.
  add_header("Expect:");
  if (request.header("Content-Type").empty()) add_header("Content-Type:");

  set(CURLOPT_URL, leader_url_.c_str());
  set(CURLOPT_REQUEST_TARGET, std::string(request.target).c_str());
  set(CURLOPT_CUSTOMREQUEST, std::string(http::name_of(request.method)).c_str());
  set(CURLOPT_HTTPHEADER, headers_.get());
  set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
  set(CURLOPT_POSTFIELDS, request.body.empty() ? "" : request.body.data());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_PROXY, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT_MS, 3000L);
  // libcurl itself sends a request again when a reused connection closes without an answer.
  set(CURLOPT_FRESH_CONNECT, static_cast<long>(!write.repeatable));
  set(CURLOPT_FORBID_REUSE, static_cast<long>(!write.repeatable));
  set(CURLOPT_WRITEFUNCTION, receive);
  set(CURLOPT_WRITEDATA, &answer_);
  set(CURLOPT_PRIVATE, this);
  for (const auto& [option, file] : {std::pair{CURLOPT_CAINFO, &settings.ca_file},
                                     {CURLOPT_SSLCERT, &settings.certificate_file},
                                     {CURLOPT_SSLKEY, &settings.key_file}})
    if (!file->empty()) set(option, file->c_str());
  if (!settings.ca_file.empty()) set(CURLOPT_CAPATH, nullptr);
  curl_multi_add_handle(transfers_, handle_.get());
}

Relay::~Relay() { curl_multi_remove_handle(transfers_, handle_.get()); }

void Relay::add_header(const std::string& line) {
  headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
}

void Relay::collect_ended(CURLM* transfers) {
  int left = 0;
  while (const CURLMsg* message = curl_multi_info_read(transfers, &left)) {
    Relay* relay = nullptr;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &relay);
    relay->ended_ = true;
    relay->outcome_ = message->data.result;
  }
}

int Relay::status() const {
  long status = 0;
  if (ended_ && outcome_ == CURLE_OK)
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}

bool Relay::request_was_sent() const {
  long bytes = 0;
  curl_easy_getinfo(handle_.get(), CURLINFO_REQUEST_SIZE, &bytes);
  return bytes > 0;
}

std::string Relay::failure() const {
  if (status() != 0) return fmt::format("it answered with status {}", status());
  return ended_ ? curl_easy_strerror(outcome_) : "it did not answer";
}

void Relay::move_answer_to(http::Response& response) {
  response.status = status();
  response.body = std::move(answer_);
  response.content_type = {};
  response.headers.clear();
  for (curl_header* header = nullptr;
       (header = curl_easy_nextheader(handle_.get(), CURLH_HEADER, -1, header));)
    if (!is_among(kHopHeaders, header->name) && !equals_ignoring_case(header->name, "X-Request-ID"))
      response.add_header(header->name, header->value);
}

}  // namespace cadastre::cluster
