#include "api/registries.h"

#include "api/contexts.h"
#include "base/json_fields.h"
#include "base/try.h"
#include "registry/names.h"
#include "registry/registries.h"

namespace cadastre::api {
namespace {

Json description(std::string_view name, const std::vector<std::string>& contexts, size_t subjects,
                 size_t versions) {
  return Json::Object{{"name", name},
                      {"contexts", Json::Array(contexts.begin(), contexts.end())},
                      {"subjects", subjects},
                      {"versions", versions}};
}

Result<void> list(Call& call) {
  const std::vector<std::string> names = visible_registries(call);
  return call.answer(Json::Array(names.begin(), names.end()));
}

Result<void> create(Call& call) {
  const Json body = TRY(call.body());
  const std::string name = TRY(string_member(body, "name")).value_or("");
  return create_registry(call, name, description(name, context_names(Catalog()), 0, 0));
}

Result<void> describe(Call& call) {
  size_t subjects = 0;
  size_t versions = 0;
  for (const auto& [name, subject] : call.catalog().subjects()) {
    if (!subject.latest || !call.may(auth::Right::kRead, name)) continue;
    ++subjects;
    versions += subject.live_count;
  }
  const std::string_view name = call.address.registry;
  return call.answer(
      description(name, visible_contexts(call, name, call.catalog()), subjects, versions));
}

}  // namespace

std::vector<std::string> visible_registries(const Call& call) {
  std::vector<std::string> names;
  for (const auto& [name, catalog] : call.state->registries())
    if (catalog.exists() && call.caller().may_enter(name)) names.push_back(name);
  return names;
}

Result<void> create_registry(Call& call, const std::string& name, const Json& answer) {
  TRY(validate_registry_name(name));
  call.address.registry = name;
  TRY(call.require(auth::Right::kAdmin, kGlobalScope));
  const auto decide = [name, answer = answer.dump()](Draft& draft) -> Result<std::string> {
    TRY(decide_registry_creation(draft, name));
    return answer;
  };
  return call.write(decide, true);
}

Result<void> delete_registry(Call& call) {
  return call.write([name = std::string(call.address.registry),
                     force = call.flag("force")](Draft& draft) -> Result<std::string> {
    TRY(decide_registry_deletion(draft, name, force));
    return "{}";
  });
}

void add_registry_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(routes.end(),
                {
                    {kGet, "/registries", Access::kCaller, Lane::kListing, list},
                    {kPost, "/registries", Access::kCaller, Lane::kWrite, create},
                    {kGet, "/registries/{registry}", Access::kMember, Lane::kListing, describe},
                    {kDelete, "/registries/{registry}", Access::kAdminRegistry, Lane::kWrite,
                     delete_registry},
                });
}

}  // namespace cadastre::api
