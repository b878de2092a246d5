#include "registry/associations.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_fields.h"
#include "base/try.h"
#include "registry/deletion.h"
#include "registry/errors.h"
#include "registry/names.h"
#include "registry/queries.h"
#include "registry/registration.h"

namespace cadastre::registry {
namespace {

using Index = Catalog::AssociationIndex;

// A resource has a key and a value, and perhaps a few other roles.
constexpr size_t kMostInOneRequest = 16;

Error invalid(std::string_view cause) {
  return {ErrorCode::kInvalidAssociation, fmt::format("Invalid association: {}.", cause)};
}

Result<std::string> text_or(const Json& object, std::string_view key, std::string_view fallback) {
  std::string text = TRY(string_member(object, key)).value_or("");
  if (text.empty()) text = fallback;
  if (text.empty()) return invalid(fmt::format("{} is missing", quote(key)));
  return text;
}

Result<AssociationRequest> read_request(const Json& item, Association association,
                                        std::string_view context) {
  if (!item.is_object()) return wrong_kind("association", "an object", item);
  association.role = TRY(text_or(item, "associationType", "value"));
  // A schema that comes without a subject gets one of the resource's own.
  const bool owns_subject = member(item, "schema") && !member(item, "subject");
  const std::string own_subject = qualify("." + association.resource_namespace,
                                          association.resource_name + "-" + association.role);
  association.subject =
      subject_seen_from(context, TRY(text_or(item, "subject", owns_subject ? own_subject : "")));
  association.frozen = TRY(bool_member(item, "frozen")).value_or(owns_subject);
  const std::string lifecycle =
      to_upper(TRY(text_or(item, "lifecycle", association.frozen ? "STRONG" : "WEAK")));
  association.strong = lifecycle == "STRONG";
  if (!association.strong && lifecycle != "WEAK")
    return invalid("the lifecycle must be STRONG or WEAK");
  if (association.frozen && !association.strong) return invalid("only a STRONG one can be frozen");
  association.guid = random_uuid();

  AssociationRequest request{std::move(association)};
  if (const Json* schema = member(item, "schema")) {
    if (!schema->is_object()) return wrong_kind("schema", "an object", *schema);
    request.schema = TRY(read_schema_request(*schema));
    request.schema->normalize = TRY(bool_member(item, "normalize")).value_or(false);
  }
  return request;
}

bool same_role(const Association& a, const Association& b) {
  const bool same_name =
      a.resource_name == b.resource_name && a.resource_namespace == b.resource_namespace;
  return (same_name || a.resource_id == b.resource_id) && a.resource_type == b.resource_type &&
         a.role == b.role;
}

AssociationPtr holder_of_role(const Catalog& catalog, const Association& wanted) {
  for (const auto& [index, value] : {std::pair(Index::kResourceId, wanted.resource_id),
                                     std::pair(Index::kResourceName, wanted.resource_name)})
    for (const AssociationPtr& present : catalog.associations(index, value))
      if (same_role(*present, wanted)) return present;
  return nullptr;
}

Result<AssociationPtr> decide_association(Draft& draft, const AssociationRequest& request,
                                          bool may_update) {
  auto wanted = std::make_shared<Association>(request.association);
  const std::string& subject = wanted->subject;
  if (request.schema) TRY(decide_registration(draft, subject, *request.schema));
  const Catalog& catalog = draft.catalog();
  if (!has_versions(catalog, subject, false)) return subject_not_found(subject);

  wanted->created_ms = draft.now_ms();
  const AssociationPtr present = holder_of_role(catalog, *wanted);
  if (present) {
    wanted->guid = present->guid;
    wanted->created_ms = present->created_ms;
    if (*wanted == *present) return present;
    if (!may_update || present->frozen)
      return Error{ErrorCode::kAssociationExists,
                   fmt::format("The {} of resource '{}' already has an association. "
                               "Delete that association first.",
                               present->role, present->resource_name)};
  }
  if (is_read_only(catalog.effective_mode(subject))) return read_only(subject);
  for (const AssociationPtr& other : catalog.associations(Index::kSubject, subject))
    if (other != present && (other->strong || wanted->strong))
      return Error{ErrorCode::kSubjectHasAssociation,
                   fmt::format("Subject '{}' already has an association, and a STRONG one must be "
                               "its only one.",
                               subject)};
  if (present) draft.add(AssociationChange{present, false});
  draft.add(AssociationChange{wanted});
  return wanted;
}

}  // namespace

Result<std::vector<AssociationRequest>> read_association_requests(const Json& body,
                                                                  std::string_view context) {
  Association resource;
  resource.resource_name = TRY(text_or(body, "resourceName", ""));
  resource.resource_namespace = TRY(text_or(body, "resourceNamespace", ""));
  resource.resource_id = TRY(text_or(body, "resourceId", ""));
  resource.resource_type = TRY(text_or(body, "resourceType", "topic"));
  const std::span<const Json> items = TRY(array_member(body, "associations"));
  if (items.size() > kMostInOneRequest)
    return invalid(fmt::format("one request takes at most {}", kMostInOneRequest));
  std::vector<AssociationRequest> requests;
  for (const Json& item : items) requests.push_back(TRY(read_request(item, resource, context)));
  if (requests.empty()) return invalid("\"associations\" is empty");
  return requests;
}

Result<std::vector<AssociationPtr>> decide_associations(
    Draft& draft, std::span<const AssociationRequest> requests, bool may_update) {
  std::vector<AssociationPtr> associations;
  for (const AssociationRequest& request : requests)
    associations.push_back(TRY(decide_association(draft, request, may_update)));
  return associations;
}

Result<void> decide_association_deletion(Draft& draft, std::span<const AssociationPtr> associations,
                                         bool cascade) {
  for (const AssociationPtr& association : associations) {
    const std::string& subject = association->subject;
    const auto is_this = [&](const AssociationPtr& present) { return *present == *association; };
    if (std::ranges::none_of(draft.catalog().associations(Index::kSubject, subject), is_this))
      continue;
    if (is_read_only(draft.catalog().effective_mode(subject))) return read_only(subject);
    draft.add(AssociationChange{association, false});
    if (!cascade || !association->strong) continue;
    for (const bool permanent : {false, true})
      if (has_versions(draft.catalog(), subject, permanent))
        TRY(decide_subject_deletion(draft, subject, permanent));
  }
  return {};
}

}  // namespace cadastre::registry
