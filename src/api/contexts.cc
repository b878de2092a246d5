#include "api/contexts.h"

#include "api/version_json.h"
#include "base/try.h"
#include "registry/deletion.h"
#include "registry/names.h"

namespace cadastre::api {
namespace {

Result<void> list_contexts(Call& call) {
  Page page = TRY(call.page());
  ArrayWriter names(call.response().body);
  for (const std::string& name : visible_contexts(call, call.address.registry, call.catalog()))
    if (name.starts_with(call.text("contextPrefix")) && page.takes_next())
      append_quoted(names.next(), name);
  return {};
}

Result<void> delete_context(Call& call) {
  const std::string context = TRY(parse_context(call.argument(0)));
  TRY(call.require(auth::Right::kAdmin, qualify(context, "")));
  return call.write([context](Draft& draft) -> Result<std::string> {
    TRY(decide_context_deletion(draft, context));
    return std::string();
  });
}

}  // namespace

std::vector<std::string> visible_contexts(const Call& call, std::string_view registry,
                                          const Catalog& catalog) {
  std::vector<std::string> names = context_names(catalog);
  std::erase_if(names,
                [&](const std::string& name) { return !call.caller().may_enter(registry, name); });
  return names;
}

void add_context_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(
      routes.end(),
      {
          {kGet, "/contexts", Access::kMember, Lane::kListing, list_contexts, nullptr, true},
          {kDelete, "/contexts/{context}", Access::kMember, Lane::kWrite, delete_context},
      });
}

}  // namespace cadastre::api
