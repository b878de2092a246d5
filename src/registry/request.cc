#include "registry/request.h"

#include <algorithm>
#include <map>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/try.h"
#include "registry/metadata.h"
#include "registry/rule_set.h"

namespace cadastre::registry {
namespace {

// Items for one entity are joined, since each edit goes through all of its tags.
Result<std::vector<TaggedEntity>> read_tags(const Json& body, std::string_view key) {
  std::vector<TaggedEntity> entities;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (const Json& item : TRY(array_member(body, key))) {
    const Json* entity = item.find("schemaEntity");
    const Json& named = entity ? *entity : item;
    std::optional<std::string> path = TRY(string_member(named, "entityPath"));
    const std::string kind = to_lower(TRY(string_member(named, "entityType")).value_or(""));
    if (!path || (kind != "sr_field" && kind != "sr_record"))
      return Error{ErrorCode::kBadInput,
                   "Each item of " + quote(key) +
                       " needs a schemaEntity with an entityPath, and an entityType of sr_field or "
                       "sr_record."};
    std::vector<std::string> tags = TRY(strings_member(item, "tags"));
    const auto [place, is_new] = places.try_emplace({kind, *path}, entities.size());
    if (is_new)
      entities.push_back(
          {kind == "sr_field" ? TaggedEntity::Kind::kField : TaggedEntity::Kind::kRecord,
           std::move(*path)});
    std::ranges::move(tags, std::back_inserter(entities[place->second].tags));
  }
  return entities;
}

}  // namespace

Result<SchemaRequest> read_schema_request(const Json& body) {
  SchemaRequest request;
  TRY(valid_rule_set(body.find("ruleSet")));
  if (const Json* text = member(body, "schema"); text && (text->is_object() || text->is_array()))
    return wrong_kind("schema", "a string that holds the schema's text", *text);
  request.text = TRY(string_member(body, "schema")).value_or("");
  request.attributes = TRY(read_attributes(body));
  request.version = std::max(TRY(int_member(body, "version")).value_or(0), kLatest);
  if (const std::optional<int> id = TRY(int_member(body, "id")); id && *id >= 0) request.id = id;
  request.tags_to_add = TRY(read_tags(body, "schemaTagsToAdd"));
  request.tags_to_remove = TRY(read_tags(body, "schemaTagsToRemove"));
  request.propagate_tags = TRY(bool_member(body, "propagateSchemaTags")).value_or(false);
  return request;
}

Result<TagRequest> read_tag_request(const Json& body) {
  TagRequest request;
  request.new_version = TRY(int_member(body, "newVersion"));
  request.tags_to_add = TRY(read_tags(body, "tagsToAdd"));
  request.tags_to_remove = TRY(read_tags(body, "tagsToRemove"));
  request.metadata = TRY(canonical_metadata(body.find("metadata")));
  request.rule_set = TRY(valid_rule_set(body.find("ruleSet")));
  request.rules_to_merge = TRY(valid_rule_set(body.find("rulesToMerge")));
  request.rules_to_remove = TRY(strings_member(body, "rulesToRemove"));
  if (!request.rule_set.is_null() &&
      (!request.rules_to_merge.is_null() || !request.rules_to_remove.empty()))
    return Error{ErrorCode::kInvalidRuleSet,
                 "ruleSet cannot be combined with rulesToMerge or rulesToRemove; send one or the "
                 "other."};
  return request;
}

}  // namespace cadastre::registry
