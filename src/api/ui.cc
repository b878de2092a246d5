#include "api/ui.h"

#include <fmt/core.h>

#include "api/call.h"

namespace cadastre::embedded {
std::string_view page_html();
std::string_view page_icon();
std::string_view page_script();
std::string_view page_style();
}  // namespace cadastre::embedded

namespace cadastre::api {
namespace {

constexpr std::string_view kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

struct Asset {
  std::string_view name;
  std::string_view media_type;
  std::string_view bytes;
  std::string entity_tag = fmt::format("\"{}\"", to_hex(as_bytes(md5({bytes}))));
};

const std::vector<Asset>& assets() {
  static const std::vector<Asset> kAssets {
#if CADASTRE_UI
    {"", "text/html; charset=utf-8", embedded::page_html()},
        {"icon.svg", "image/svg+xml", embedded::page_icon()},
        {"main.js", "text/javascript; charset=utf-8", embedded::page_script()},
        {"main.css", "text/css; charset=utf-8", embedded::page_style()},
#endif
  };
  return kAssets;
}

// Relative, so that it also holds under a proxy's prefix.
void redirect(http::Response& response) {
  response.status = 302;
  response.add_header("Location", "ui/");
}

Result<void> get_asset(Call& call) {
  if (!CADASTRE_UI)
    return Error{ErrorCode::kNotFound, "This server was built without its web page."};
  const std::string_view name = call.argument(0);
  const auto asset = std::ranges::find(assets(), name, &Asset::name);
  if (asset == assets().end() || call.target.segments().front() != "ui")
    return Error{ErrorCode::kNotFound, "HTTP 404 Not Found: the web page is at /ui/."};

  http::Response& response = call.response();
  const std::string_view target = call.request().target;
  if (name.empty() && !target.substr(0, target.find('?')).ends_with('/')) {
    redirect(response);
    return {};
  }
  response.content_type = asset->media_type;
  response.add_header("Content-Security-Policy", kPolicy);
  response.add_header("X-Content-Type-Options", "nosniff");
  response.add_header("Cache-Control", "no-cache");
  response.add_header("ETag", asset->entity_tag);
  if (call.request().header("If-None-Match") == asset->entity_tag)
    response.status = 304;
  else
    response.tail = asset->bytes;
  return {};
}

}  // namespace

bool redirect_to_page(const Call& call) {
  if (!CADASTRE_UI || !call.target.segments().empty()) return false;
  const std::string_view accept = call.request().header("Accept");
  // The second is how Java's HttpURLConnection starts when a program names no type.
  if (call.request().method != http::Method::kGet ||
      accept.find("text/html") == std::string_view::npos ||
      accept.starts_with("text/html, image/gif"))
    return false;
  redirect(call.response());
  return true;
}

void add_ui_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(routes.end(), {
                                  {kGet, "/ui", Access::kAnyone, Lane::kLocal, get_asset},
                                  {kGet, "/ui/{file}", Access::kAnyone, Lane::kLocal, get_asset},
                              });
}

}  // namespace cadastre::api
