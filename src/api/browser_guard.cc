#include "api/browser_guard.h"

#include <algorithm>

#include "base/text.h"

namespace cadastre::api {
namespace {

std::string_view without_port(std::string_view host) {
  return host.starts_with('[') ? host.substr(0, host.find(']') + 1)
                               : host.substr(0, host.find(':'));
}

bool is_loopback(std::string_view name) {
  const auto in_address = [](char c) { return c == '.' || (c >= '0' && c <= '9'); };
  return (name.starts_with("127.") && std::ranges::all_of(name, in_address)) || name == "[::1]" ||
         equals_ignoring_case(name, "localhost") || name.ends_with(".localhost");
}

bool is_cross_site(const http::Request& request) {
  const std::string_view site = request.header("Sec-Fetch-Site");
  if (!site.empty()) return site != "same-origin" && site != "none";
  const std::string_view origin = request.header("Origin");
  if (origin.empty()) return false;
  const size_t host = origin.find("://");
  return host == std::string_view::npos ||
         !equals_ignoring_case(origin.substr(host + 3), request.header("Host"));
}

}  // namespace

Result<void> refuse_cross_site(const http::Request& request, bool is_page) {
  if (!is_cross_site(request) || (is_page && request.method == http::Method::kGet &&
                                  request.header("Sec-Fetch-Dest") == "document"))
    return {};
  return Error{ErrorCode::kForbidden, "A web page on another site may not use this registry."};
}

Result<void> refuse_foreign_host(const http::Request& request,
                                 std::span<const std::string> allowed) {
  const std::string_view host = request.header("Host");
  const std::string_view name = without_port(host);
  const auto is_name = [&](const std::string& other) {
    return equals_ignoring_case(name, without_port(other));
  };
  if (host.empty() || is_loopback(name) || std::ranges::any_of(allowed, is_name)) return {};
  return Error{
      ErrorCode::kForbidden,
      "This server asks for no credentials, so it answers only to loopback names. To reach "
      "it by another name, set up authentication or start it with --allowed-host NAME."};
}

}  // namespace cadastre::api
