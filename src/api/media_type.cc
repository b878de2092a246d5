#include "api/media_type.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace cadastre::api {
namespace {

// In order of preference.
constexpr std::string_view kTypes[] = {kRegistryJson, "application/vnd.schemaregistry+json",
                                       "application/json"};

std::string_view without_parameters(std::string_view type) {
  return trim(type.substr(0, type.find(';')));
}

double quality_of(std::string_view range) {
  const size_t place = range.find("q=");
  if (place == std::string_view::npos) return 1;
  return parse_number<double>(without_parameters(range.substr(place + 2))).value_or(1);
}

}  // namespace

Result<std::string_view> negotiate_media_type(std::string_view accept) {
  if (accept.empty() || accept == "*/*" ||
      without_parameters(accept.substr(0, accept.find(','))) == kRegistryJson)
    return kRegistryJson;
  const std::vector<std::string_view> ranges = split(accept, ',');
  std::string_view best;
  double best_quality = 0;
  for (const std::string_view type : kTypes) {
    for (const std::string_view range : ranges) {
      const std::string_view name = without_parameters(range);
      const bool fits = name == "*" || name == "*/*" || equals_ignoring_case(name, type) ||
                        equals_ignoring_case(name, "application/*");
      if (!fits || quality_of(range) <= best_quality) continue;
      best = type;
      best_quality = quality_of(range);
    }
  }
  if (!best.empty()) return best;
  return Error{ErrorCode::kNotAcceptable, "HTTP 406 Not Acceptable: accept application/json."};
}

Result<void> check_body_type(std::string_view content_type) {
  const std::string_view name = without_parameters(content_type);
  const auto is_name = [&](std::string_view type) { return equals_ignoring_case(name, type); };
  if (name.empty() || std::ranges::any_of(kTypes, is_name) || is_name("application/octet-stream"))
    return {};
  return Error{
      ErrorCode::kUnsupportedMediaType,
      fmt::format("HTTP 415 Unsupported Media Type: send Content-Type: application/json, not {}.",
                  is_utf8(name) ? quote(name) : "this one")};
}

}  // namespace cadastre::api
