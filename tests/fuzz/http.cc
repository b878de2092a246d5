#include <fmt/core.h>

#include "api/address.h"
#include "api/browser_guard.h"
#include "api/media_type.h"
#include "base/text.h"
#include "fuzz.h"
#include "http/request_reader.h"
#include "http/response_writer.h"
#include "registry/names.h"

namespace cadastre::fuzz {
namespace {

void check_address(const http::Request& request) {
  static const api::AddressBook kAddresses;
  http::Target target;
  if (!target.parse(request.target)) return;
  for (const std::string_view segment : target.segments()) {
    require(!segment.empty() && is_utf8(segment), "a segment is UTF-8");
    const std::string subject = registry::canonical_subject(segment);
    require_same(registry::canonical_subject(subject), subject, "a subject has one spelling");
    if (const Result<std::string> context = registry::parse_context(segment))
      require_same(registry::context_of(registry::qualify(*context, "name")), *context,
                   "a qualified subject names its context");
  }
  for (const auto& [name, value] : target.parameters())
    require(is_utf8(name) && is_utf8(value), "a parameter is UTF-8");
  api::Address address;
  http::Response response;
  if (kAddresses.find(request.method, target, address, response))
    require(address.route->method == request.method, "a route has the request's method");
}

void check_headers(const http::Request& request, const http::Framing& framing) {
  (void)api::negotiate_media_type(request.header("Accept"));
  (void)api::check_body_type(request.header("Content-Type"));
  (void)api::refuse_cross_site(request, false);
  (void)api::refuse_foreign_host(request, {});
  require(framing.request_id.find_first_of("\r\n") == std::string_view::npos,
          "an echoed request id cannot start another header");
  static http::ResponseWriter writer;
  std::string storage;
  writer.write({}, framing, storage);
}

// The whole requests in `bytes`, up to the first that is refused.
std::string read_requests(std::string_view bytes, size_t piece, bool check_each) {
  const http::ServerSettings settings{.max_body_bytes = 1000, .max_header_bytes = 1000};
  http::Budget budget{settings.max_buffered_bytes};
  http::RequestReader reader(settings, budget);
  std::string transcript;
  while (true) {
    const auto progress = reader.parse();
    if (progress && *progress != http::RequestReader::Progress::kComplete) {
      if (bytes.empty()) return transcript;
      const std::span<char> room = required(reader.prepare(), "a small request gets room");
      const size_t count = bytes.copy(room.data(), std::min(room.size(), piece));
      reader.commit(count);
      bytes.remove_prefix(count);
      continue;
    }
    http::Request request;
    const http::Framing framing = reader.describe(request);
    if (check_each) check_headers(request, framing);
    if (!progress) return transcript;
    if (check_each) check_address(request);
    require(request.body.size() <= settings.max_body_bytes, "a body is within the limit");
    transcript += fmt::format("{} {}\n", name_of(request.method), request.target);
    for (const auto& [name, value] : request.headers)
      transcript += fmt::format("{}: {}\n", name, value);
    transcript += request.body;
    reader.next();
  }
}

}  // namespace

// The bytes of a connection, in which each '|' stands for CRLF; and a part whose size is that of
// the pieces in which they arrive.
void fuzz_http(const Input& input) {
  std::string bytes;
  for (const char byte : input[0]) byte == '|' ? bytes += "\r\n" : bytes += byte;
  require_same(read_requests(bytes, input[1].size() + 1, false),
               read_requests(bytes, bytes.size(), true),
               "requests are the same however the bytes are cut");
}

}  // namespace cadastre::fuzz
