#include "api/address.h"

#include <algorithm>

#include "base/try.h"
#include "registry/names.h"
#include "store/store.h"

namespace cadastre::api {
namespace {

using Segments = std::span<const std::string_view>;

constexpr size_t kGooglePrefixLength = 7;

// Which of the pattern's arguments the placeholder is; -1 if it is absent.
int argument_index(std::string_view pattern, std::string_view placeholder) {
  const size_t place = pattern.find(placeholder);
  if (place == std::string_view::npos) return -1;
  return static_cast<int>(std::ranges::count(pattern.substr(0, place), '{'));
}

bool is_server_wide(const Route& route) {
  return route.access == Access::kReadServer || route.access == Access::kAdminServer ||
         route.pattern.starts_with("/registries") || route.pattern.starts_with("/v1/projects");
}

bool is_google_path(Segments path) {
  return path.size() >= kGooglePrefixLength - 1 && path[0] == "v1" && path[1] == "projects" &&
         path[3] == "locations" && path[5] == "schemaRegistries";
}

// How many segments name a registry in front of one of its routes.
size_t registry_prefix_length(http::Method method, Segments path) {
  if (path.size() > 2 && path[0] == "registries") return 2;
  if (path.size() <= kGooglePrefixLength || !is_google_path(path)) return 0;
  const bool describes_context = method == http::Method::kGet &&
                                 path.size() == kGooglePrefixLength + 2 &&
                                 path[kGooglePrefixLength] == "contexts";
  return describes_context ? 0 : kGooglePrefixLength;
}

}  // namespace

AddressBook::AddressBook() {
  for (const Route& route : all_routes()) {
    router_.add(route.method, route.pattern, traits_.size());
    const int subject = argument_index(route.pattern, "{subject}");
    traits_.push_back({is_server_wide(route), argument_index(route.pattern, "{registry}"),
                       std::max(subject, argument_index(route.pattern, "{scope}")), subject >= 0});
  }
}

Result<void> AddressBook::find(http::Method method, const http::Target& target, Address& address,
                               http::Response& response) const {
  Segments path = target.segments();
  address.under_google_path = is_google_path(path);
  const size_t prefix = registry_prefix_length(method, path);
  address.registry = prefix > 0 ? path[prefix - 1] : kDefaultLog;
  path = path.subspan(prefix);
  address.context = kDefaultContext;
  if (path.size() > 2 && path[0] == "contexts") {
    address.context = TRY(parse_context(path[1]));
    address.has_context_prefix = true;
    path = path.subspan(2);
  }

  using Outcome = http::RouteMatch::Outcome;
  const http::RouteMatch match = router_.match(method, path);
  if (match.outcome == Outcome::kWrongMethod) {
    response.add_header("Allow", router_.allowed_methods(path));
    return Error{ErrorCode::kMethodNotAllowed, "HTTP 405 Method Not Allowed"};
  }
  if (match.outcome == Outcome::kNoSuchPath || (prefix > 0 && traits_[match.route].server_wide))
    return Error{ErrorCode::kNotFound, "HTTP 404 Not Found"};

  const Traits& traits = traits_[match.route];
  address.route = &all_routes()[match.route];
  address.arguments = match.arguments;
  if (traits.server_wide)
    address.registry =
        traits.registry_argument < 0 ? "" : match.arguments[traits.registry_argument];
  const std::string_view subject =
      traits.subject_argument < 0 ? "" : match.arguments[traits.subject_argument];
  address.subject = in_context(address.context, subject);
  address.follows_alias = traits.follows_alias;
  return {};
}

std::string in_context(std::string_view context, std::string_view written) {
  if (is_qualified(written)) return canonical_subject(written);
  return written.starts_with(kEveryContext) ? std::string(written) : qualify(context, written);
}

}  // namespace cadastre::api
