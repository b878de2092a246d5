#pragma once

#include <string_view>
#include <vector>

#include "cadastre/result.h"
#include "http/exchange.h"

namespace cadastre::registry {}

namespace cadastre::api {

// The handlers are written in the registry's terms.
using namespace registry;

class Call;

// What a caller needs before the handler runs.
enum class Access {
  kAnyone,
  // Any known caller. The handler shows only what that caller may see.
  kCaller,
  // A grant somewhere in the registry. The handler shows only what the caller may read.
  kMember,
  // The same, and a grant in the context that the URL's prefix names, if that is not the default.
  kContextMember,
  // The right on the route's {subject} or {scope}; without one, on the top level.
  kRead,
  kWrite,
  kAdmin,
  // The right on all of the registry.
  kReadRegistry,
  kAdminRegistry,
  // The right on every registry.
  kReadServer,
  kAdminServer,
};

// Where a handler runs.
enum class Lane {
  // On the event loop, unless the request calls for parsing or unescaping the text.
  kInstant,
  // The same, and on a shared store an answer that is found needs no catch-up.
  kById,
  // On the event loop, and never after a catch-up.
  kLocal,
  // On a worker, for work that grows with the catalog.
  kListing,
  // On a worker, for parsing and comparing.
  kAnalysis,
  // The same, for a handler that calls Call::write.
  kWrite,
};

struct Route {
  http::Method method;
  // {subject} and {scope} are qualified by the URL's context; {subject} also follows an alias.
  // {registry} chooses the registry.
  std::string_view pattern;
  Access access;
  Lane lane;
  Result<void> (*handler)(Call&);
  // Tried on the event loop first; true if it has answered.
  bool (*shortcut)(Call&) = nullptr;
  // Under Google's paths, the answer is declared as an HttpBody.
  bool bare_answer = false;
};

using Routes = std::vector<Route>;

// One for each resource, in the file of that name.
void add_about_routes(Routes& routes);
void add_access_routes(Routes& routes);
void add_association_routes(Routes& routes);
void add_compatibility_routes(Routes& routes);
void add_config_routes(Routes& routes);
void add_context_routes(Routes& routes);
void add_google_routes(Routes& routes);
void add_health_routes(Routes& routes);
void add_plan_routes(Routes& routes);
void add_registry_routes(Routes& routes);
void add_schema_routes(Routes& routes);
void add_subject_routes(Routes& routes);
void add_transfer_routes(Routes& routes);
void add_version_routes(Routes& routes);

const Routes& all_routes();

}  // namespace cadastre::api
