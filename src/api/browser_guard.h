#pragma once

#include <span>
#include <string>

#include "cadastre/result.h"
#include "http/exchange.h"

// Keeps a web page on another site from using a server that its visitor can reach.
namespace cadastre::api {

// Refuses what a browser marks as coming from another site, but for following a link to a page.
Result<void> refuse_cross_site(const http::Request& request, bool is_page);

// Refuses a Host that is neither loopback's nor allowed: another site can point its own name at
// 127.0.0.1, and its requests then count as same-site.
Result<void> refuse_foreign_host(const http::Request& request,
                                 std::span<const std::string> allowed);

}  // namespace cadastre::api
