#include "api/call.h"
#include "base/json_fields.h"
#include "base/try.h"
#include "registry/scopes.h"

namespace cadastre::api {
namespace {

// Reads call the level `compatibilityLevel`, updates `compatibility`, and Google always the latter.
std::string config_json(const Config& config, bool read_name, bool update_name) {
  Json json = config.json();
  if (update_name && config.has_level()) json.set("compatibility", name_of(config.level()));
  if (!read_name) json.erase(Config::kLevelKey);
  return json.dump();
}

Json mode_json(std::optional<Mode> mode) {
  return mode ? Json::Object{{"mode", name_of(*mode)}} : Json::Object();
}

Result<void> get_config(Call& call) {
  const Config config =
      TRY(config_of(call.catalog(), call.subject(), call.flag("defaultToGlobal")));
  call.response().body = config_json(config, true, call.address.under_google_path);
  return {};
}

Result<void> update_config(Call& call) {
  Json update = TRY(call.body());
  // Google's update replaces its two fields; what its client cannot see is kept.
  if (call.reply.for_google_client && !update.find("normalize")) update.set("normalize", Json());
  return call.write(
      [scope = call.subject(), update = std::move(update)](Draft& draft) -> Result<std::string> {
        return config_json(TRY(decide_config_update(draft, scope, update)), false, true);
      });
}

Result<void> delete_config(Call& call) {
  return call.write([scope = call.subject(),
                     google = call.address.under_google_path](Draft& draft) -> Result<std::string> {
    return config_json(TRY(decide_config_deletion(draft, scope)), true, google);
  });
}

Result<void> get_mode(Call& call) {
  return call.answer(
      mode_json(TRY(mode_of(call.catalog(), call.subject(), call.flag("defaultToGlobal")))));
}

Result<void> update_mode(Call& call) {
  const Json body = TRY(call.body());
  const std::optional<std::string> name = TRY(string_member(body, "mode"));
  std::optional<Mode> mode;
  if (name || !body.find("mode")) mode = TRY(parse_mode(name.value_or("")));
  if (mode && is_importing(*mode)) TRY(call.require_say_over_ids(call.subject()));
  return call.write([scope = call.subject(), name, mode,
                     force = call.flag("force")](Draft& draft) -> Result<std::string> {
    TRY(decide_mode_update(draft, scope, mode, force));
    return name ? Json(Json::Object{{"mode", *name}}).dump() : "{}";
  });
}

Result<void> delete_mode(Call& call) {
  return call.write([scope = call.subject(),
                     recursive = call.flag("recursive")](Draft& draft) -> Result<std::string> {
    return mode_json(TRY(decide_mode_deletion(draft, scope, recursive))).dump();
  });
}

}  // namespace

void add_config_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(routes.end(),
                {
                    {kGet, "/config", Access::kContextMember, Lane::kInstant, get_config},
                    {kPut, "/config", Access::kAdmin, Lane::kWrite, update_config},
                    {kDelete, "/config", Access::kAdmin, Lane::kWrite, delete_config},
                    {kGet, "/config/{scope}", Access::kRead, Lane::kInstant, get_config},
                    {kPut, "/config/{scope}", Access::kAdmin, Lane::kWrite, update_config},
                    {kDelete, "/config/{scope}", Access::kAdmin, Lane::kWrite, delete_config},
                    {kGet, "/mode", Access::kContextMember, Lane::kInstant, get_mode},
                    {kPut, "/mode", Access::kAdmin, Lane::kWrite, update_mode},
                    {kDelete, "/mode", Access::kAdmin, Lane::kWrite, delete_mode},
                    {kGet, "/mode/{scope}", Access::kRead, Lane::kInstant, get_mode},
                    {kPut, "/mode/{scope}", Access::kAdmin, Lane::kWrite, update_mode},
                    {kDelete, "/mode/{scope}", Access::kAdmin, Lane::kWrite, delete_mode},
                });
}

}  // namespace cadastre::api
