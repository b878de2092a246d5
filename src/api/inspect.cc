#include <fmt/core.h>

#include "api/call.h"
#include "api/ui.h"
#include "base/json_fields.h"
#include "base/try.h"
#include "registry/errors.h"
#include "registry/names.h"
#include "schema/report.h"
#include "serde/framing.h"

// Looking closely at what is stored: a version, two of them, a scope's settings, a message.
namespace cadastre::api {
namespace {

// Soft-deleted ones too, and never one of another context.
Result<VersionPtr> stored_version(const Call& call, std::string_view name,
                                  std::string_view written) {
  const int number = TRY(parse_version(written));
  const Subject* subject = call.catalog().subjects().find(name);
  if (!subject) return subject_not_found(name);
  if (VersionPtr version = subject->find(number, true)) return version;
  if (number != kLatest) return version_not_found(number);
  return subject->versions.last()->second;
}

Result<void> describe_version(Call& call) {
  const VersionPtr version = TRY(stored_version(call, call.subject(), call.argument(1)));
  Json::Array history;
  for (const auto& [number, other] : call.catalog().subjects().find(call.subject())->versions)
    history.push_back(summary_json(*other));
  Json::Array referrers;
  for (const VersionPtr& referrer : call.catalog().referrers(*version))
    if (call.may(auth::Right::kRead, referrer->subject))
      referrers.push_back(summary_json(*referrer));

  Json answer = summary_json(*version);
  answer.set("content", TRY(parse_json("{" + std::string(version->content->json()))));
  answer.set("history", std::move(history));
  answer.set("referencedBy", std::move(referrers));
  Json::Array outline;
  if (const Result<SchemaPtr> schema = call.analyzer().parse_stored(call.catalog(), version))
    for (const OutlineEntry& part : (*schema)->outline()) outline.push_back(part_json(part));
  else
    answer.set("whyNoOutline", schema.error().message);
  answer.set("outline", std::move(outline));
  return call.answer(answer);
}

Result<void> compare_versions(Call& call) {
  const std::string old_subject = call.text("oldSubject").empty()
                                      ? call.subject()
                                      : in_context(call.address.context, call.text("oldSubject"));
  TRY(call.require(auth::Right::kRead, old_subject));
  const VersionPtr newer = TRY(stored_version(call, call.subject(), call.argument(1)));
  const VersionPtr older = TRY(stored_version(call, old_subject, call.argument(2)));
  Analyzer analyzer = call.analyzer();
  const SchemaPtr schema = TRY(analyzer.parse_stored(call.catalog(), newer));
  const Proposal proposal{schema, schema, newer->content->references()};
  const CompareOptions options{.lenient = call.catalog().effective_config(call.subject()).lenient(),
                               .examples = true};
  Json answer = Json::Object();
  for (const Level level : {Level::kBackward, Level::kForward})
    answer.set(to_lower(name_of(level)),
               report_json(TRY(analyzer.compare(call.catalog(), proposal, older, level, options))));
  return call.answer(answer);
}

// Which of the records that a scope can inherit is in effect.
std::string_view source_of(const auto& records, std::string_view scope) {
  if (records.find(scope) && !split_subject(scope).name.empty()) return "subject";
  if (scope != kGlobalScope && records.find(qualify(context_of(scope), ""))) return "context";
  return records.find(kGlobalScope) ? "global" : "default";
}

Result<void> describe_settings(Call& call) {
  const Catalog& catalog = call.catalog();
  const std::string& scope = call.subject();
  Json::Object level{{"value", name_of(catalog.effective_config(scope).level())},
                     {"from", source_of(catalog.configs(), scope)}};
  Json::Object mode{{"value", name_of(catalog.effective_mode(scope))},
                    {"from", source_of(catalog.modes(), scope)}};
  return call.answer(Json::Object{{"level", std::move(level)}, {"mode", std::move(mode)}});
}

VersionPtr find_by_marker(const Call& call, std::string_view marker) {
  const std::string_view key = marker.substr(1);
  if (marker[0] == serde::kGuidMagic) {
    Md5 guid;
    std::ranges::copy(key, guid.begin());
    const std::vector<VersionPtr> holders = find_by_guid(call.catalog(), guid, call.may_read());
    return holders.empty() ? nullptr : holders.front();
  }
  uint32_t id = 0;
  for (const unsigned char byte : key) id = id << 8 | byte;
  return find_by_id(call.catalog(), static_cast<int>(id), qualify(call.address.context, ""),
                    call.may_read());
}

Result<void> decode_message(Call& call) {
  const Json body = TRY(call.body());
  const std::optional<std::string> bytes =
      from_base64(TRY(string_member(body, "base64")).value_or(""));
  if (!bytes) return Error{ErrorCode::kBadInput, "\"base64\" must be the message, in base64."};
  std::optional<serde::Frame> frame = serde::Frame::read(*bytes, "");
  if (!frame) return serde::Frame::why_unreadable(*bytes, "");
  const VersionPtr version = find_by_marker(call, frame->marker());
  if (!version)
    return Error{ErrorCode::kSchemaNotFound,
                 fmt::format("The message names {}, which context {} does not have.",
                             serde::describe_marker(frame->marker()), quote(call.address.context))};
  const SchemaPtr schema = TRY(call.analyzer().parse_stored(call.catalog(), version));
  MessagePath path;
  if (schema->type() == SchemaType::kProtobuf) path = TRY(frame->take_indexes());
  Json answer = summary_json(*version);
  answer.set("record", TRY(schema->decode(frame->data(), path)));
  return call.answer(answer);
}

}  // namespace

Json summary_json(const Version& version) {
  return Json::Object{
      {"subject", version.subject}, {"version", version.number},
      {"id", version.id},           {"schemaType", name_of(version.content->type())},
      {"ts", version.timestamp_ms}, {"deleted", version.deleted}};
}

Json part_json(const OutlineEntry& part) {
  using enum OutlineEntry::Kind;
  const char* type_kind = part.kind == kEnum ? "enum" : "record";
  return Json::Object{{"kind", part.kind == kField ? "field" : type_kind},
                      {"path", part.path},
                      {"type", part.type},
                      {"doc", part.doc},
                      {"tags", Json::Array(part.tags.begin(), part.tags.end())}};
}

void add_inspection_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(
      routes.end(),
      {
          {kGet, "/cadastre/subjects/{subject}/versions/{version}", Access::kRead, Lane::kAnalysis,
           describe_version},
          {kGet, "/cadastre/subjects/{subject}/versions/{version}/against/{old}", Access::kRead,
           Lane::kAnalysis, compare_versions},
          {kGet, "/cadastre/settings", Access::kContextMember, Lane::kInstant, describe_settings},
          {kGet, "/cadastre/settings/{scope}", Access::kRead, Lane::kInstant, describe_settings},
          {kPost, "/cadastre/decode", Access::kMember, Lane::kAnalysis, decode_message},
      });
}

}  // namespace cadastre::api
