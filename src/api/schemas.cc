#include <fmt/core.h>

#include <map>

#include "api/associations.h"
#include "api/call.h"
#include "api/version_json.h"
#include "base/try.h"
#include "registry/errors.h"
#include "registry/names.h"
#include "registry/rule_set.h"

namespace cadastre::api {
namespace {

using Aliases = std::map<std::string, Json::Array, Utf16Less>;

// By target, the aliases whose own name has the prefix.
Aliases aliases_with_prefix(const Call& call, std::string_view prefix) {
  Aliases aliases;
  for (const auto& [name, config] : call.catalog().configs())
    if (!config->alias().empty() && has_prefix(name, prefix) && call.may(auth::Right::kRead, name))
      aliases[resolve_alias(call.catalog(), name)].emplace_back(name);
  return aliases;
}

Result<void> list_schemas(Call& call) {
  const std::string prefix = in_context(call.address.context, call.text("subjectPrefix"));
  const Aliases aliases = call.flag("aliases") ? aliases_with_prefix(call, prefix) : Aliases();
  const bool deleted_too = call.flag("deleted");
  const bool latest_only = call.flag("latestOnly");
  const std::string_view rule_type = call.text("ruleType");
  const AssociationFilter filter = AssociationFilter::of(call);
  Page page = TRY(call.page());
  ArrayWriter list(call.response().body);

  const auto add_subject = [&](const std::string& name, const Subject& subject) {
    const auto alias = aliases.find(name);
    if ((alias == aliases.end() && !has_prefix(name, prefix)) ||
        !call.may(auth::Right::kRead, name))
      return true;
    std::string extra_members;
    if (alias != aliases.end())
      extra_members = fmt::format(R"("aliases":{},)", Json(alias->second).dump());
    if (!filter.empty()) {
      const Json found = associations_json(filter.select(
          call, call.catalog().associations(Catalog::AssociationIndex::kSubject, name)));
      if (!found.as_array().empty())
        extra_members += fmt::format(R"("associations":{},)", found.dump());
    }
    const VersionPtr& highest = deleted_too ? subject.versions.last()->second : subject.latest;
    if (!highest) return true;
    for (const auto& [number, version] : subject.versions.from(latest_only ? highest->number : 0)) {
      if ((version->deleted && !deleted_too) ||
          (!rule_type.empty() && !has_rule_of_type(version->content->rule_set(), rule_type)) ||
          !page.takes_next())
        continue;
      std::string& out = list.next();
      append_version_start(*version, {}, out);
      out.append(extra_members).append(version->content->json());
    }
    return !page.full();
  };
  for_each_subject(call.catalog(), aliases.empty() ? prefix : kEveryContext, add_subject);
  return {};
}

Result<void> list_types(Call& call) { return call.answer(Json::Array{"AVRO", "JSON", "PROTOBUF"}); }

bool reads_all(std::string_view) { return true; }

// A holder of the id in the path. `name_the_id` chooses between Confluent's two wordings of a miss.
Result<VersionPtr> holder_of_id(const Call& call, bool name_the_id = true) {
  const std::optional<int> id = parse_number<int>(call.argument(0));
  if (!id) return Error{ErrorCode::kNotFound, "HTTP 404 Not Found"};
  const std::string hint =
      resolve_alias(call.catalog(), in_context(call.address.context, call.text("subject")));
  VersionPtr holder = find_by_id(call.catalog(), *id, hint, call.may_read());
  // A miss is tried again after a catch-up; so is an answer that a later write could change.
  const bool fell_back = holder && !split_subject(hint).name.empty() && holder->subject != hint;
  if (call.freshness == Freshness::kUnknown && (fell_back || call.flag("fetchMaxId")))
    return schema_not_found();
  if (holder) return holder;
  call.reply.conceals = find_by_id(call.catalog(), *id, hint, reads_all) != nullptr;
  return name_the_id ? schema_not_found(std::to_string(*id)) : schema_not_found();
}

const Context& context_holding(const Call& call, const Version& version) {
  return *call.catalog().contexts().find(context_of(version.subject));
}

Result<void> get_by_id(Call& call) {
  const VersionPtr holder = TRY(holder_of_id(call));
  if (!call.flag("fetchMaxId")) return answer_version(call, holder, {.id = false});
  return answer_version(call, holder, {.id = false},
                        fmt::format(R"("maxId":{},)", context_holding(call, *holder).highest_id));
}

Result<void> get_text_by_id(Call& call) { return answer_text(call, TRY(holder_of_id(call))); }

// One version for each subject that holds the id.
Result<std::vector<VersionPtr>> holders_by_subject(const Call& call) {
  const VersionPtr any = TRY(holder_of_id(call, false));
  const Context& context = context_holding(call, *any);
  const bool deleted_too = call.flag("deleted");
  Page page = TRY(call.page());
  std::vector<VersionPtr> holders;
  for (const VersionPtr& holder : context.all_holders(any->id))
    if (holder == context.holder(any->id, holder->subject) && (deleted_too || !holder->deleted) &&
        call.may(auth::Right::kRead, holder->subject) && page.takes_next())
      holders.push_back(holder);
  return holders;
}

Result<void> list_subjects_of_id(Call& call) {
  Json::Array subjects;
  for (const VersionPtr& holder : TRY(holders_by_subject(call)))
    subjects.emplace_back(holder->subject);
  return call.answer(std::move(subjects));
}

Result<void> list_versions_of_id(Call& call) {
  Json::Array versions;
  for (const VersionPtr& holder : TRY(holders_by_subject(call)))
    versions.emplace_back(Json::Object{{"subject", holder->subject}, {"version", holder->number}});
  return call.answer(std::move(versions));
}

std::vector<VersionPtr> holders_of_guid(const Call& call, const MayRead& may_read) {
  const std::optional<Md5> guid = from_uuid(call.argument(0));
  return guid ? find_by_guid(call.catalog(), *guid, may_read) : std::vector<VersionPtr>();
}

Result<void> get_by_guid(Call& call) {
  const std::vector<VersionPtr> holders = holders_of_guid(call, call.may_read());
  call.reply.conceals = holders.empty() && !holders_of_guid(call, reads_all).empty();
  if (holders.empty()) return schema_not_found(call.argument(0));
  return answer_version(call, holders[0], {.subject = false, .id = false, .number = false});
}

Result<void> list_ids_of_guid(Call& call) {
  Json::Array ids;
  for (const VersionPtr& holder : holders_of_guid(call, call.may_read()))
    ids.emplace_back(Json::Object{{"context", context_of(holder->subject)}, {"id", holder->id}});
  return call.answer(std::move(ids));
}

}  // namespace

void add_schema_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(
      routes.end(),
      {
          {kGet, "/schemas", Access::kMember, Lane::kListing, list_schemas},
          {kGet, "/schemas/types", Access::kMember, Lane::kById, list_types, nullptr, true},
          {kGet, "/schemas/ids/{id}", Access::kMember, Lane::kById, get_by_id},
          {kGet, "/schemas/ids/{id}/schema", Access::kMember, Lane::kById, get_text_by_id, nullptr,
           true},
          {kGet, "/schemas/ids/{id}/subjects", Access::kMember, Lane::kListing, list_subjects_of_id,
           nullptr, true},
          {kGet, "/schemas/ids/{id}/versions", Access::kMember, Lane::kListing, list_versions_of_id,
           nullptr, true},
          {kGet, "/schemas/guids/{guid}", Access::kMember, Lane::kById, get_by_guid},
          {kGet, "/schemas/guids/{guid}/ids", Access::kMember, Lane::kInstant, list_ids_of_guid},
      });
}

}  // namespace cadastre::api
