#include "api/route.h"

#include "api/ui.h"

namespace cadastre::api {

const Routes& all_routes() {
  static const Routes kRoutes = [] {
    Routes routes;
    add_about_routes(routes);
    add_access_routes(routes);
    add_association_routes(routes);
    add_compatibility_routes(routes);
    add_config_routes(routes);
    add_context_routes(routes);
    add_google_routes(routes);
    add_health_routes(routes);
    add_inspection_routes(routes);
    add_plan_routes(routes);
    add_registry_routes(routes);
    add_schema_routes(routes);
    add_search_routes(routes);
    add_subject_routes(routes);
    add_transfer_routes(routes);
    add_ui_routes(routes);
    add_version_routes(routes);
    return routes;
  }();
  return kRoutes;
}

}  // namespace cadastre::api
