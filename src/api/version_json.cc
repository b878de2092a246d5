#include "api/version_json.h"

#include <algorithm>
#include <charconv>

#include "base/try.h"
#include "registry/names.h"

namespace cadastre::api {
namespace {

void append_member(std::string_view key, int64_t number, std::string& out) {
  char digits[24];
  char* end = std::to_chars(digits, digits + sizeof digits - 1, number).ptr;
  *end++ = ',';
  out.append(key).append(digits, end - digits);
}

Json tags_json(const Schema& schema, const std::vector<std::string>& wanted) {
  const bool all = std::ranges::find(wanted, "*") != wanted.end();
  Json::Array found;
  for (const TaggedEntity& entity : schema.tags()) {
    if (!all && std::ranges::find_first_of(entity.tags, wanted) == entity.tags.end()) continue;
    const bool is_field = entity.kind == TaggedEntity::Kind::kField;
    Json::Object name{{"entityPath", entity.path},
                      {"entityType", is_field ? "sr_field" : "sr_record"}};
    found.emplace_back(Json::Object{{"schemaEntity", std::move(name)},
                                    {"tags", Json::Array(entity.tags.begin(), entity.tags.end())}});
  }
  return found;
}

// Empty if the format leaves the stored text as it is, whoever printed that.
Result<std::optional<std::string>> reformatted(const Schema& schema, std::string_view format) {
  std::string text = TRY(schema.render(format));
  return text == schema.text() ? std::nullopt : std::optional(std::move(text));
}

// What stands in for Content::json().
Result<std::string> presented_content(const Catalog& catalog, Analyzer& analyzer,
                                      const VersionPtr& version, const Presentation& presentation) {
  Json content = TRY(parse_json("{" + std::string(version->content->json())));
  if (Json* references = content.find("references");
      references && presentation.qualified_references)
    for (Json& reference : references->as_array())
      reference.set("subject", subject_seen_from(context_of(version->subject),
                                                 reference.find("subject")->as_string()));
  if (!presentation.format.empty() || !presentation.tags.empty()) {
    const SchemaPtr schema = TRY(analyzer.parse_stored(catalog, version));
    if (std::optional<std::string> text = TRY(reformatted(*schema, presentation.format)))
      content.set("schema", std::move(*text));
    Json tags = presentation.tags.empty() ? Json::Array() : tags_json(*schema, presentation.tags);
    if (!tags.as_array().empty()) content.set("schemaTags", std::move(tags));
  }
  return content.dump().substr(1);
}

}  // namespace

Presentation Presentation::of(const Call& call) {
  const std::vector<std::string_view> tags = call.list("findTags");
  return {std::string(call.text("format")),
          equals_ignoring_case(call.text("referenceFormat"), "qualified"),
          {tags.begin(), tags.end()}};
}

void append_version_start(const Version& version, Shape shape, std::string& out) {
  out += '{';
  if (shape.subject) {
    append_quoted(out += R"("subject":)", version.subject);
    out += ',';
  }
  if (shape.number) append_member(R"("version":)", version.number, out);
  if (shape.id) append_member(R"("id":)", version.id, out);
  if (!shape.stamps) return;
  append_member(R"("ts":)", version.timestamp_ms, out);
  out += version.deleted ? R"("deleted":true,)" : R"("deleted":false,)";
}

Result<std::string> version_json(const Catalog& catalog, Analyzer& analyzer,
                                 const VersionPtr& version, Shape shape,
                                 const Presentation& presentation) {
  std::string json;
  append_version_start(*version, shape, json);
  if (presentation.plain())
    json += version->content->json();
  else
    json += TRY(presented_content(catalog, analyzer, version, presentation));
  return json;
}

void answer_plainly(Call& call, const Version& version, Shape shape) {
  http::Response& response = call.response();
  append_version_start(version, shape, response.body);
  response.tail = version.content->json();
  response.tail_owner = version.content;
}

Result<void> answer_version(Call& call, const VersionPtr& version, Shape shape,
                            std::string_view extra_members) {
  if (const Presentation presentation = Presentation::of(call); presentation.plain()) {
    answer_plainly(call, *version, shape);
  } else {
    Analyzer analyzer = call.analyzer();
    call.response().body =
        TRY(version_json(call.catalog(), analyzer, version, shape, presentation));
  }
  if (!extra_members.empty()) call.response().body.insert(1, extra_members);
  return {};
}

Result<void> answer_text(Call& call, const VersionPtr& version) {
  std::string& body = call.response().body = version->content->text();
  if (call.text("format").empty()) return {};
  const SchemaPtr schema = TRY(call.analyzer().parse_stored(call.catalog(), version));
  if (std::optional<std::string> text = TRY(reformatted(*schema, call.text("format"))))
    body = std::move(*text);
  return {};
}

}  // namespace cadastre::api
