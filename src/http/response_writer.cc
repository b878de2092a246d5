#include "http/response_writer.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <boost/beast/http/status.hpp>
#include <charconv>

namespace cadastre::http {
namespace {

// Up to this size, copying a body behind its header is cheaper than a gathering send.
constexpr size_t kSmallBody = 8 << 10;
// More than the status line and the server's own headers, less their variable values.
constexpr size_t kFixedHeaderRoom = 320;
constexpr size_t kNumberRoom = 20;

// Not std::ranges::copy, which g++ 12 compiles to a loop over single bytes.
char* put(char* out, std::string_view text) { return std::copy(text.begin(), text.end(), out); }
char* put(char* out, size_t number) { return std::to_chars(out, out + kNumberRoom, number).ptr; }
char* put_all(char* out, const auto&... parts) {
  ((out = put(out, parts)), ...);
  return out;
}

char* put_hex(char* out, uint64_t bits, int digits) {
  for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4)
    *out++ = "0123456789abcdef"[(bits >> shift) & 0xF];
  return out;
}

std::string_view reason_of(int status) {
  return boost::beast::http::obsolete_reason(static_cast<boost::beast::http::status>(status));
}

void clear_and_trim(std::string& text) {
  text.clear();
  if (text.capacity() > 2 * kSmallBody) text.shrink_to_fit();
}

std::mt19937_64 seeded_generator() {
  std::random_device device;
  std::seed_seq seed{device(), device(), device(), device()};
  return std::mt19937_64(seed);
}

}  // namespace

ResponseWriter::ResponseWriter() : random_(seeded_generator()) {
  set_date(std::chrono::system_clock::now());
}

void ResponseWriter::set_date(std::chrono::system_clock::time_point now) {
  date_line_ = fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} GMT\r\n",
                           fmt::gmtime(std::chrono::system_clock::to_time_t(now)));
}

Pieces ResponseWriter::write(const Response& response, const Framing& framing,
                             std::string& storage) {
  using namespace std::string_view_literals;
  const bool has_content = response.status != 204 && response.status != 304;
  const size_t length = response.body.size() + response.tail.size();
  const bool sends_body = has_content && !framing.head_only;
  const bool copies_body = sends_body && length <= kSmallBody;

  const size_t room = kFixedHeaderRoom + response.content_type.size() + response.headers.size() +
                      framing.request_id.size() + (copies_body ? length : 0);
  // It keeps its size between responses, so that it is not zeroed each time.
  if (storage.size() < room || storage.size() > 2 * kSmallBody) {
    clear_and_trim(storage);
    storage.resize(room);
  }

  char* out = put_all(storage.data(), "HTTP/1.1 "sv, response.status, " "sv,
                      reason_of(response.status), "\r\n"sv, date_line_, response.headers);
  if (has_content && !response.content_type.empty())
    out = put_all(out, "Content-Type: "sv, response.content_type, "\r\n"sv);
  if (has_content) out = put_all(out, "Content-Length: "sv, length, "\r\n"sv);
  if (!framing.keep_alive) out = put(out, "Connection: close\r\n"sv);
  if (framing.keep_alive && framing.http_1_0) out = put(out, "Connection: keep-alive\r\n"sv);
  out = put(out, "X-Request-ID: "sv);
  out = framing.request_id.empty() ? write_request_id(out) : put(out, framing.request_id);
  out = put(out, "\r\n\r\n"sv);
  if (copies_body) out = put_all(out, response.body, response.tail);

  const std::string_view written(storage.data(), out);
  if (sends_body && !copies_body) return {written, response.body, response.tail};
  return {written};
}

// A version 4 UUID.
char* ResponseWriter::write_request_id(char* out) {
  const uint64_t high = random_();
  const uint64_t low = (random_() >> 2) | (uint64_t{1} << 63);
  out = put(put_hex(out, high >> 32, 8), "-");
  out = put(put_hex(out, high >> 16, 4), "-4");
  out = put(put_hex(out, high, 3), "-");
  out = put(put_hex(out, low >> 48, 4), "-");
  return put_hex(out, low, 12);
}

void reset(Response& response) {
  response.status = 200;
  response.content_type = {};
  clear_and_trim(response.headers);
  clear_and_trim(response.body);
  response.tail = {};
  response.tail_owner.reset();
  response.reports_a_change = false;
}

}  // namespace cadastre::http
