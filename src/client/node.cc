#include "client/node.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include "base/owned.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre {
namespace {

using CurlText = Owned<char, curl_free>;

std::string part_of(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  curl_url_get(url, part, &text, flags);
  const CurlText owner(text);
  return text ? text : "";
}

// A URL that does not parse may hold a password anywhere, so it is named by its number.
Error bad_url(size_t number, std::string_view cause) {
  return {ErrorCode::kBadInput,
          fmt::format("Registry URL {} is not usable: {}. Write it as http://HOST:PORT or "
                      "https://HOST:PORT, and percent-encode any user name and password in it.",
                      number, cause)};
}

Result<client::Node> parse_node(std::string_view text, size_t number) {
  const Owned<CURLU, curl_url_cleanup> url(curl_url());
  const CURLUcode code = curl_url_set(url.get(), CURLUPART_URL, std::string(text).c_str(), 0);
  const std::string scheme = part_of(url.get(), CURLUPART_SCHEME);
  if (code != CURLUE_OK) return bad_url(number, curl_url_strerror(code));
  if (scheme != "http" && scheme != "https") return bad_url(number, "its scheme is another");

  client::Node node{.username = part_of(url.get(), CURLUPART_USER, CURLU_URLDECODE),
                    .password = part_of(url.get(), CURLUPART_PASSWORD, CURLU_URLDECODE)};
  curl_url_set(url.get(), CURLUPART_USER, nullptr, 0);
  curl_url_set(url.get(), CURLUPART_PASSWORD, nullptr, 0);
  node.url = part_of(url.get(), CURLUPART_URL);
  if (node.url.find_first_of("?#@,") != std::string::npos)
    return bad_url(number, "it has '?', '#', '@' or ',' after the host");
  while (node.url.ends_with('/')) node.url.pop_back();
  return node;
}

}  // namespace

std::string url_escape(std::string_view text) {
  if (text.empty()) return {};
  return CurlText(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size()))).get();
}

Result<std::vector<client::Node>> client::nodes_of(const ClientSettings& settings) {
  if (settings.urls.empty()) return Error{ErrorCode::kBadInput, "Give at least one registry URL."};
  const bool bearer = !settings.bearer_token.empty() || settings.bearer_token_source;
  std::vector<Node> nodes;
  for (const std::string& url : settings.urls) {
    Node node = TRY(parse_node(trim(url), nodes.size() + 1));
    if (!settings.username.empty()) node.username = settings.username;
    if (!settings.password.empty()) node.password = settings.password;
    if (bearer && !node.username.empty())
      return Error{ErrorCode::kBadInput, "Give a user name or a bearer token, not both."};
    if (node.username.empty() && !node.password.empty())
      return Error{ErrorCode::kBadInput, "A password needs a user name."};
    nodes.push_back(std::move(node));
  }
  return nodes;
}

}  // namespace cadastre
