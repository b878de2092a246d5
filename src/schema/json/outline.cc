#include "schema/json/outline.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/json_fields.h"
#include "base/text.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;

constexpr std::string_view kTagsKey = "confluent:tags";

// A subschema that can carry tags or be listed.
struct Part {
  const Json* schema;
  // Names every step, as in "object.lines.array.object.sku".
  std::string entity_path;
  // Only the names that people gave, as in "Order.lines.sku".
  std::string named_path;
  Keyword under = kNone;

  bool is_field() const { return under == kProperties; }
  bool is_named() const { return is_field() || under == kDefinitions || under == kNone; }
};

std::string joined(std::string_view path, std::string_view name) {
  return path.empty() ? std::string(name) : fmt::format("{}.{}", path, name);
}

std::vector<std::string> strings_under(const Json& schema, std::string_view key) {
  std::vector<std::string> strings;
  const Json* list = schema.find(key);
  if (list && list->is_string()) strings.push_back(list->as_string());
  if (list && list->is_array())
    for (const Json& item : list->as_array())
      if (item.is_string()) strings.push_back(item.as_string());
  return strings;
}

bool is_record(const Json& schema) {
  const std::vector<std::string> types = strings_under(schema, "type");
  return schema.find("properties") || std::ranges::count(types, "object") > 0;
}

std::string step_name(const KeywordInfo& info) {
  if (info.keyword == kProperties) return "object";
  if (info.keyword == kItems || info.keyword == kPrefixItems) return "array";
  if (info.keyword >= kIf && info.keyword <= kElse) return joined("conditional", info.name);
  return to_lower(info.name);
}

void collect(const Part& part, Draft draft, std::vector<Part>& parts) {
  parts.push_back(part);
  if (!part.schema->is_object()) return;
  for (const auto& [name, value] : part.schema->as_object()) {
    const KeywordInfo* info = find_keyword(name, draft);
    if (!info) continue;
    std::string path = part.entity_path;
    if (info->keyword == kDefinitions && is_record(*part.schema)) path = joined(path, "object");
    path = joined(path, step_name(*info));
    for_subschemas(*info, value, [&](const Json& schema, const std::string* key, int index) {
      Part child{&schema, path, part.named_path, info->keyword};
      if (key) child.entity_path = joined(child.entity_path, *key);
      if (index >= 0) child.entity_path = joined(child.entity_path, std::to_string(index));
      if (child.is_named())
        child.named_path = joined(child.is_field() ? part.named_path : "", *key);
      collect(child, draft, parts);
    });
  }
}

std::vector<Part> parts_of(const Json& root, Draft draft) {
  std::vector<Part> parts;
  collect({&root, "", string_or_empty(root, "title")}, draft, parts);
  return parts;
}

std::string type_text(const Json& schema) {
  if (schema.is_bool()) return schema.as_bool() ? "any" : "nothing";
  if (const std::string ref = string_or_empty(schema, "$ref"); !ref.empty())
    return ref.substr(ref.find_last_of('/') + 1);
  if (const Json* constant = schema.find("const")) return "const " + excerpt(*constant);
  if (const Json* values = schema.find("enum")) return "enum " + excerpt(*values);
  std::string text;
  const auto add = [&](std::string_view separator, const std::string& type) {
    text.append(text.empty() ? "" : separator).append(type);
  };
  const Json* items = schema.find("items");
  // It is repeated for each type.
  constexpr size_t kLongestFormat = 60;
  const std::string format(utf8_prefix(string_or_empty(schema, "format"), kLongestFormat));
  for (const std::string& type : strings_under(schema, "type")) {
    if (type == "array" && items && items->is_object())
      add(" | ", fmt::format("array<{}>", type_text(*std::exchange(items, nullptr))));
    else
      add(" | ", format.empty() || type == "null" ? type : fmt::format("{} ({})", type, format));
  }
  for (const std::string_view keyword : {"oneOf", "anyOf", "allOf"})
    if (const Json* members = schema.find(keyword); text.empty() && members && members->is_array())
      for (const Json& member : members->as_array())
        add(keyword == "allOf" ? " & " : " | ", type_text(member));
  if (!text.empty()) return text;
  return is_record(schema) ? "object" : "any";
}

Json with_tags(const Json& schema, const std::vector<std::string>& tags) {
  Json tagged = schema;
  if (!schema.is_object())
    tagged = schema == Json(false) ? Json::Object{{"not", Json::Object{}}} : Json::Object{};
  if (tags.empty())
    tagged.erase(kTagsKey);
  else
    tagged.set(kTagsKey, Json::Array(tags.begin(), tags.end()));
  return tagged;
}

// A copy of `value` in which the schemas of `edited` have those tags.
Json retagged(const Json& value, const std::map<const Json*, std::vector<std::string>>& edited) {
  Json copy;
  if (value.is_object()) {
    copy = Json::Object{};
    for (const auto& [key, member] : value.as_object())
      copy.as_object().push_back({key, retagged(member, edited)});
  } else if (value.is_array()) {
    copy = Json::Array{};
    for (const Json& item : value.as_array()) copy.as_array().push_back(retagged(item, edited));
  } else {
    copy = value;
  }
  const auto found = edited.find(&value);
  if (found == edited.end() || found->second == strings_under(value, kTagsKey)) return copy;
  return with_tags(copy, found->second);
}

}  // namespace

std::string title_of(const Document& document) { return string_or_empty(document.json, "title"); }

std::vector<std::string> top_level_fields(const Document& document) {
  std::vector<std::string> names;
  std::vector<const Node*> nodes{document.root};
  std::unordered_set<const Node*> seen_nodes{document.root};
  std::unordered_set<std::string_view> seen_names;
  const auto reach = [&](const Node* node) {
    if (node && seen_nodes.insert(node).second) nodes.push_back(node);
  };
  for (size_t next = 0; next < nodes.size(); ++next) {
    const Node& node = *nodes[next];
    for (const Property& property : node.properties)
      if (seen_names.insert(property.name).second) names.emplace_back(property.name);
    reach(node.ref);
    std::ranges::for_each(node.all_of, reach);
  }
  return names;
}

std::vector<OutlineEntry> outline(const Document& document) {
  using Kind = OutlineEntry::Kind;
  std::vector<OutlineEntry> entries;
  for (Part& part : parts_of(document.json, document.draft)) {
    const Json& schema = *part.schema;
    if (!part.is_named() || (part.under == kNone && part.named_path.empty())) continue;
    const Kind kind = part.is_field()       ? Kind::kField
                      : schema.find("enum") ? Kind::kEnum
                                            : Kind::kRecord;
    entries.push_back({kind, std::move(part.named_path), type_text(schema),
                       string_or_empty(schema, "description"), strings_under(schema, kTagsKey)});
  }
  return entries;
}

std::vector<TaggedEntity> tags(const Document& document) {
  using Kind = TaggedEntity::Kind;
  std::vector<TaggedEntity> entities;
  for (const Part& part : parts_of(document.json, document.draft)) {
    std::vector<std::string> found = strings_under(*part.schema, kTagsKey);
    if (found.empty()) continue;
    if (part.is_field())
      entities.push_back({Kind::kField, part.entity_path, std::move(found)});
    else
      entities.push_back({Kind::kRecord, joined(part.entity_path, "object"), std::move(found)});
  }
  return entities;
}

Result<std::string> text_with_tags(const Document& document, std::span<const TaggedEntity> add,
                                   std::span<const TaggedEntity> remove) {
  using Kind = TaggedEntity::Kind;
  const std::vector<Part> parts = parts_of(document.json, document.draft);
  std::map<std::pair<Kind, std::string>, const Json*> schemas;
  for (const Part& part : parts) {
    if (part.is_field()) schemas.emplace(std::pair(Kind::kField, part.entity_path), part.schema);
    schemas.emplace(std::pair(Kind::kRecord, joined(part.entity_path, "object")), part.schema);
  }
  // The paths of the outline work too.
  for (const Part& part : parts)
    if (part.is_named())
      schemas.emplace(std::pair(part.is_field() ? Kind::kField : Kind::kRecord, part.named_path),
                      part.schema);

  std::map<const Json*, std::vector<std::string>> edited;
  for (const bool adding : {true, false}) {
    for (const TaggedEntity& entity : adding ? add : remove) {
      const std::string path = entity.path.substr(entity.path.starts_with('.') ? 1 : 0);
      const auto found = schemas.find({entity.kind, path});
      if (found == schemas.end())
        return Error{
            ErrorCode::kInvalidSchema,
            fmt::format("The schema has no {} at the path {}. The top-level record is "
                        "\"object\", and its fields are \"object.NAME\".",
                        entity.kind == Kind::kField ? "field" : "record", quote(entity.path))};
      const auto [entry, is_new] = edited.try_emplace(found->second);
      std::vector<std::string>& list = entry->second;
      if (is_new) list = strings_under(*found->second, kTagsKey);
      const std::set<std::string> given(entity.tags.begin(), entity.tags.end());
      std::set<std::string> present(list.begin(), list.end());
      if (!adding) std::erase_if(list, [&](const std::string& tag) { return given.contains(tag); });
      for (const std::string& tag : entity.tags)
        if (adding && present.insert(tag).second) list.push_back(tag);
    }
  }
  return retagged(document.json, edited).dump();
}

}  // namespace cadastre::json_schema
