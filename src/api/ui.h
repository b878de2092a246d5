#pragma once

#include "api/route.h"
#include "base/json.h"
#include "registry/content.h"
#include "schema/schema.h"

// The web page, and the routes that are made for it.
namespace cadastre::api {

void add_inspection_routes(Routes& routes);
void add_search_routes(Routes& routes);
void add_ui_routes(Routes& routes);

// Answers a browser that opens the server's root with the way to the page; false for anything else.
bool redirect_to_page(const Call& call);

// A version without its content.
Json summary_json(const Version& version);
Json part_json(const OutlineEntry& part);

}  // namespace cadastre::api
