#pragma once

#include <string>
#include <string_view>

#include "api/route.h"
#include "http/router.h"
#include "http/target.h"

namespace cadastre::api {

// What a request's path names. The views last as long as those of its Target.
struct Address {
  const Route* route = nullptr;
  // What the placeholders of the route's pattern stand for.
  decltype(http::RouteMatch::arguments) arguments;
  // Empty for a route that is about the server, not about one registry.
  std::string_view registry;
  // From a /contexts/C prefix, else the default one.
  std::string context;
  bool has_context_prefix = false;
  // The route's {subject} or {scope}, qualified. An alias is not yet followed.
  std::string subject;
  bool follows_alias = false;
  bool under_google_path = false;
};

// Takes off the prefixes that choose a registry and a context, and routes the rest.
class AddressBook {
 public:
  AddressBook();

  // For a 405, it also adds the Allow header to `response`.
  Result<void> find(http::Method method, const http::Target& target, Address& address,
                    http::Response& response) const;

 private:
  // What a route's pattern says, worked out once.
  struct Traits {
    bool server_wide;
    int registry_argument;
    int subject_argument;
    bool follows_alias;
  };

  http::Router router_;
  std::vector<Traits> traits_;
};

// A subject or a prefix from the URL, as seen from `context`. One that is qualified stays as it is.
std::string in_context(std::string_view context, std::string_view written);

}  // namespace cadastre::api
