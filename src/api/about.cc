#include "api/call.h"

namespace cadastre::embedded {
std::string_view openapi();
}

namespace cadastre::api {
namespace {

Result<void> get_root(Call& call) { return call.answer(Json::Object()); }

Result<void> get_identity(Call& call) {
  Json::Object clusters{{"kafka-cluster", ""}, {"schema-registry-cluster", call.address.registry}};
  Json::Object scope{{"path", Json::Array()}, {"clusters", std::move(clusters)}};
  return call.answer(Json::Object{{"scope", std::move(scope)}});
}

Result<void> get_server_version(Call& call) {
  return call.answer(Json::Object{{"version", CADASTRE_VERSION}, {"commitId", "cadastre"}});
}

Result<void> get_deployment(Call& call) {
  return call.answer(Json::Object{{"attributes", Json::Array()}});
}

Result<void> get_openapi(Call& call) {
  call.response().content_type = "application/json";
  call.response().tail = embedded::openapi();
  return {};
}

}  // namespace

void add_about_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(
      routes.end(),
      {
          {kGet, "/", Access::kCaller, Lane::kById, get_root},
          {kPost, "/", Access::kCaller, Lane::kById, get_root},
          {kGet, "/cadastre/openapi.json", Access::kAnyone, Lane::kLocal, get_openapi},
          {kGet, "/v1/metadata/id", Access::kMember, Lane::kById, get_identity},
          {kGet, "/v1/metadata/version", Access::kCaller, Lane::kById, get_server_version},
          {kGet, "/v1/metadata/deployment", Access::kCaller, Lane::kById, get_deployment},
      });
}

}  // namespace cadastre::api
