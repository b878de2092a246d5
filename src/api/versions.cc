#include <set>

#include "api/call.h"
#include "api/known_answers.h"
#include "api/version_json.h"
#include "base/try.h"
#include "registry/deletion.h"
#include "registry/errors.h"
#include "registry/names.h"
#include "registry/registration.h"

namespace cadastre::api {
namespace {

Result<VersionPtr> named_version(const Call& call, bool deleted_too) {
  return find_version(call.catalog(), call.subject(), TRY(parse_version(call.argument(1))),
                      deleted_too, call.may_read());
}

Result<std::string> registered_json(Draft& draft, const Match& match,
                                    const Presentation& presentation) {
  // A plain answer needs no catalog, so the draft need not apply its changes.
  const Catalog catalog = presentation.plain() ? Catalog() : draft.catalog();
  return version_json(catalog, draft.analyzer(), match.version,
                      {.subject = false, .stamps = match.by_equivalence}, presentation);
}

Result<void> list_versions(Call& call) {
  const bool negative = call.flag("deletedAsNegative");
  const bool deleted_only = call.flag("deletedOnly");
  const bool deleted_too = deleted_only || call.flag("deleted");
  if (!has_versions(call.catalog(), call.subject(), deleted_too))
    return subject_not_found(call.subject());
  Page page = TRY(call.page());
  ArrayWriter numbers(call.response().body);
  for (const auto& [number, version] : call.catalog().subjects().find(call.subject())->versions)
    if ((version->deleted ? deleted_too || negative : negative || !deleted_only) &&
        page.takes_next())
      numbers.next() += std::to_string(version->deleted && negative ? -number : number);
  return {};
}

Result<void> register_schema(Call& call) {
  const Sha256 hash = request_hash(call);
  if (answer_if_known(call, hash, false)) return {};
  const Json body = TRY(call.body());
  SchemaRequest request = TRY(read_schema_request(body));
  request.normalize = call.flag("normalize", body);
  if (request.id) TRY(call.require_say_over_ids(call.subject()));
  return call.write([&backend = call.backend, hash, subject = call.subject(),
                     request = std::move(request),
                     presentation = Presentation::of(call)](Draft& draft) -> Result<std::string> {
    const Match match = TRY(decide_registration(draft, subject, request));
    if (draft.changes().empty()) remember_answer(backend, hash, draft.catalog(), match);
    return registered_json(draft, match, presentation);
  });
}

Result<void> get_version(Call& call) {
  return answer_version(call, TRY(named_version(call, call.flag("deleted"))), {});
}

Result<void> get_version_text(Call& call) {
  return answer_text(call, TRY(named_version(call, call.flag("deleted"))));
}

Result<void> list_referrers(Call& call) {
  const VersionPtr target = TRY(named_version(call, true));
  const std::vector<VersionPtr> referrers = call.catalog().referrers(*target);
  std::set<std::pair<std::string_view, int>> ids;
  for (const VersionPtr& referrer : referrers)
    if ((!referrer->deleted || call.flag("deleted")) &&
        call.may(auth::Right::kRead, referrer->subject))
      ids.emplace(context_of(referrer->subject), referrer->id);
  Page page = TRY(call.page());
  ArrayWriter list(call.response().body);
  for (const auto& [context, id] : ids)
    if (page.takes_next()) list.next() += std::to_string(id);
  return {};
}

Result<void> retag_version(Call& call) {
  TagRequest request = TRY(read_tag_request(TRY(call.body())));
  const int number = TRY(parse_version(call.argument(1)));
  return call.write([subject = call.subject(), number,
                     request = std::move(request)](Draft& draft) -> Result<std::string> {
    return registered_json(draft, TRY(decide_retagging(draft, subject, number, request)), {});
  });
}

Result<void> delete_version(Call& call) {
  const int number = TRY(parse_version(call.argument(1)));
  const bool permanent = call.flag("permanent");
  if (permanent) TRY(call.require(auth::Right::kAdmin, call.subject()));
  return call.write(
      [subject = call.subject(), number, permanent](Draft& draft) -> Result<std::string> {
        return std::to_string(TRY(decide_version_deletion(draft, subject, number, permanent)));
      });
}

}  // namespace

void add_version_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(routes.end(), {
                                  {kGet, "/subjects/{subject}/versions", Access::kRead,
                                   Lane::kListing, list_versions, nullptr, true},
                                  {kPost, "/subjects/{subject}/versions", Access::kWrite,
                                   Lane::kWrite, register_schema, known_answer_shortcut<false>},
                                  {kGet, "/subjects/{subject}/versions/{version}", Access::kRead,
                                   Lane::kInstant, get_version},
                                  {kGet, "/subjects/{subject}/versions/{version}/schema",
                                   Access::kRead, Lane::kInstant, get_version_text, nullptr, true},
                                  {kGet, "/subjects/{subject}/versions/{version}/referencedby",
                                   Access::kRead, Lane::kListing, list_referrers, nullptr, true},
                                  {kPost, "/subjects/{subject}/versions/{version}/tags",
                                   Access::kWrite, Lane::kWrite, retag_version},
                                  {kDelete, "/subjects/{subject}/versions/{version}",
                                   Access::kWrite, Lane::kWrite, delete_version, nullptr, true},
                              });
}

}  // namespace cadastre::api
