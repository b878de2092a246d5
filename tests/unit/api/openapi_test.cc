#include <set>

#include "api/route.h"
#include "base/json.h"
#include "base/text.h"
#include "expect_result.h"

namespace cadastre {
namespace embedded {
std::string_view openapi();
}

namespace {

TEST(OpenApi, ListsExactlyTheRoutes) {
  std::multiset<std::string> routed;
  for (const api::Route& route : api::all_routes())
    routed.insert(to_lower(name_of(route.method)) + " " + std::string(route.pattern));
  std::multiset<std::string> documented;
  const Json document = must(parse_json(embedded::openapi()));
  for (const auto& [path, operations] : document.find("paths")->as_object())
    for (const auto& [method, operation] : operations.as_object())
      documented.insert(method + " " + path);
  for (const std::string& route : routed) EXPECT_EQ(documented.count(route), 1U) << route;
  for (const std::string& route : documented) EXPECT_EQ(routed.count(route), 1U) << route;
}

}  // namespace
}  // namespace cadastre
