#include "api/call.h"
#include "api/known_answers.h"
#include "api/version_json.h"
#include "base/try.h"
#include "registry/deletion.h"
#include "registry/names.h"

namespace cadastre::api {
namespace {

Result<void> list_subjects(Call& call) {
  const std::string_view context = call.address.context;
  const std::string prefix =
      in_context(context, call.target.parameter("subjectPrefix")
                              .value_or(call.address.has_context_prefix ? "" : kEveryContext));
  const bool deleted_only = call.flag("deletedOnly");
  const bool deleted_too = call.flag("deleted");
  Page page = TRY(call.page());
  ArrayWriter names(call.response().body);
  for_each_subject(call.catalog(), prefix, [&](const std::string& name, const Subject& subject) {
    const bool wanted = deleted_only ? !subject.latest : deleted_too || subject.latest;
    if (wanted && call.may(auth::Right::kRead, name) && page.takes_next())
      append_quoted(names.next(), name);
    return !page.full();
  });
  return {};
}

Result<void> look_up_schema(Call& call) {
  const Sha256 hash = request_hash(call);
  if (answer_if_known(call, hash, true)) return {};
  const Json body = TRY(call.body());
  SchemaRequest request = TRY(read_schema_request(body));
  request.normalize = call.flag("normalize", body);
  Analyzer analyzer = call.analyzer();
  const Match match =
      TRY(look_up(call.catalog(), analyzer, call.subject(), request, call.flag("deleted", body)));
  remember_answer(call.backend, hash, call.catalog(), match);
  return answer_version(call, match.version, {.stamps = match.by_equivalence});
}

Result<void> delete_subject(Call& call) {
  const bool permanent = call.flag("permanent");
  if (permanent) TRY(call.require(auth::Right::kAdmin, call.subject()));
  return call.write([subject = call.subject(), permanent](Draft& draft) -> Result<std::string> {
    const std::vector<int> numbers = TRY(decide_subject_deletion(draft, subject, permanent));
    return Json(Json::Array(numbers.begin(), numbers.end())).dump();
  });
}

Result<void> get_by_metadata(Call& call) {
  const std::vector<std::string_view> keys = call.list("key");
  const std::vector<std::string_view> values = call.list("value");
  if (keys.size() != values.size())
    return Error{ErrorCode::kBadInput, "Each \"key\" parameter needs one \"value\" parameter."};
  std::vector<std::pair<std::string_view, std::string_view>> properties;
  for (size_t i = 0; i < keys.size(); ++i) properties.emplace_back(keys[i], values[i]);
  return answer_version(
      call, TRY(find_by_metadata(call.catalog(), call.subject(), properties, call.flag("deleted"))),
      {});
}

}  // namespace

void add_subject_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(
      routes.end(),
      {
          {kGet, "/subjects", Access::kMember, Lane::kListing, list_subjects, nullptr, true},
          {kPost, "/subjects/{subject}", Access::kRead, Lane::kAnalysis, look_up_schema,
           known_answer_shortcut<true>},
          {kDelete, "/subjects/{subject}", Access::kWrite, Lane::kWrite, delete_subject, nullptr,
           true},
          {kGet, "/subjects/{subject}/metadata", Access::kRead, Lane::kListing, get_by_metadata},
      });
}

}  // namespace cadastre::api
