#include "api/associations.h"

#include <algorithm>

#include "base/try.h"
#include "registry/associations.h"
#include "registry/names.h"
#include "registry/records.h"

namespace cadastre::api {
namespace {

using Index = Catalog::AssociationIndex;

Result<void> answer_list(Call& call, std::vector<AssociationPtr> found) {
  Page page = TRY(call.page());
  std::vector<AssociationPtr> shown;
  for (AssociationPtr& association : AssociationFilter::of(call).select(call, std::move(found)))
    if (page.takes_next()) shown.push_back(std::move(association));
  return call.answer(associations_json(shown));
}

Result<void> list_by_subject(Call& call) {
  return answer_list(call, call.catalog().associations(Index::kSubject, call.subject()));
}

Result<void> list_by_resource_id(Call& call) {
  return answer_list(call, call.catalog().associations(Index::kResourceId, call.argument(0)));
}

Result<void> list_by_resource_name(Call& call) {
  // A client that does not know its cluster's id sends "-".
  const std::string_view space = call.argument(0);
  std::vector<AssociationPtr> found =
      call.catalog().associations(Index::kResourceName, call.argument(1));
  std::erase_if(found, [&](const AssociationPtr& association) {
    return space != "-" && association->resource_namespace != space;
  });
  return answer_list(call, std::move(found));
}

// An association steers producers to a subject, so changing one is for that subject's admin.
Result<void> require_admin_of_all(const Call& call,
                                  const std::vector<AssociationPtr>& associations) {
  for (const AssociationPtr& association : associations)
    TRY(call.require(auth::Right::kAdmin, association->subject));
  return {};
}

Result<void> create_or_update(Call& call) {
  Json body = TRY(call.body());
  const bool may_update = call.request().method == http::Method::kPut;
  if (may_update) body.set("resourceId", call.argument(0));
  std::vector<AssociationRequest> requests =
      TRY(read_association_requests(body, call.address.context));
  for (const AssociationRequest& request : requests) {
    const Association& wanted = request.association;
    TRY(call.require(auth::Right::kAdmin, wanted.subject));
    // It takes the topic away from the subject that its name gives.
    TRY(call.require(auth::Right::kAdmin,
                     qualify(call.address.context, wanted.resource_name + "-" + wanted.role)));
    if (request.schema && request.schema->id) TRY(call.require_say_over_ids(wanted.subject));
    if (!may_update) continue;
    TRY(require_admin_of_all(call,
                             call.catalog().associations(Index::kResourceId, wanted.resource_id)));
    TRY(require_admin_of_all(
        call, call.catalog().associations(Index::kResourceName, wanted.resource_name)));
  }
  return call.write([requests = std::move(requests),
                     may_update](Draft& draft) -> Result<std::string> {
    const std::vector<AssociationPtr> made = TRY(decide_associations(draft, requests, may_update));
    const Association& any = *made.front();
    return Json(Json::Object{{"resourceName", any.resource_name},
                             {"resourceNamespace", any.resource_namespace},
                             {"resourceId", any.resource_id},
                             {"resourceType", any.resource_type},
                             {"associations", associations_json(made)}})
        .dump();
  });
}

Result<void> delete_by_resource_id(Call& call) {
  std::vector<AssociationPtr> doomed =
      call.catalog().associations(Index::kResourceId, call.argument(0));
  const AssociationFilter filter = AssociationFilter::of(call);
  std::erase_if(doomed,
                [&](const AssociationPtr& association) { return !filter.admits(*association); });
  TRY(require_admin_of_all(call, doomed));
  return call.write(
      [doomed, cascade = call.flag("cascadeLifecycle")](Draft& draft) -> Result<std::string> {
        TRY(decide_association_deletion(draft, doomed, cascade));
        return std::string();
      });
}

}  // namespace

AssociationFilter AssociationFilter::of(const Call& call) {
  AssociationFilter filter{std::string(call.text("resourceType"))};
  for (const std::string_view role : call.list("associationType")) filter.roles.emplace_back(role);
  for (const std::string_view lifecycle : call.list("lifecycle"))
    filter.lifecycles.push_back(to_upper(lifecycle));
  return filter;
}

bool AssociationFilter::admits(const Association& association) const {
  const auto allows = [](const std::vector<std::string>& choices, std::string_view value) {
    return choices.empty() || std::ranges::find(choices, value) != choices.end();
  };
  return (resource_type.empty() || resource_type == association.resource_type) &&
         allows(roles, association.role) &&
         allows(lifecycles, association.strong ? "STRONG" : "WEAK");
}

std::vector<AssociationPtr> AssociationFilter::select(
    const Call& call, std::vector<AssociationPtr> associations) const {
  std::erase_if(associations, [&](const AssociationPtr& association) {
    return !admits(*association) || !call.may(auth::Right::kRead, association->subject);
  });
  return associations;
}

Json associations_json(std::span<const AssociationPtr> associations) {
  Json::Array list;
  for (const AssociationPtr& association : associations)
    list.push_back(association_json(*association));
  return list;
}

void add_association_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(
      routes.end(),
      {
          {kPost, "/associations", Access::kMember, Lane::kWrite, create_or_update},
          {kGet, "/associations/subjects/{subject}", Access::kRead, Lane::kListing,
           list_by_subject},
          {kGet, "/associations/resources/{id}", Access::kMember, Lane::kInstant,
           list_by_resource_id},
          {kPut, "/associations/resources/{id}", Access::kMember, Lane::kWrite, create_or_update},
          {kDelete, "/associations/resources/{id}", Access::kMember, Lane::kWrite,
           delete_by_resource_id},
          {kGet, "/associations/resources/{namespace}/{name}", Access::kMember, Lane::kInstant,
           list_by_resource_name},
      });
}

}  // namespace cadastre::api
