#include "registry/metadata.h"

#include <map>
#include <set>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::registry {
namespace {

Json assemble(Json::Object tags, Json::Object properties, Json::Array sensitive) {
  Json metadata = Json::Object();
  if (!tags.empty()) metadata.set("tags", std::move(tags));
  if (!properties.empty()) metadata.set("properties", std::move(properties));
  if (!sensitive.empty()) metadata.set("sensitive", std::move(sensitive));
  return metadata;
}

Json::Object merge_members(const Json* earlier, const Json* later) {
  std::map<std::string_view, const Json*, Utf16Less> by_key;
  for (const Json* object : {earlier, later})
    if (object)
      for (const auto& [key, value] : object->as_object()) by_key[key] = &value;
  Json::Object merged;
  for (const auto& [key, value] : by_key) merged.push_back({std::string(key), *value});
  return merged;
}

}  // namespace

Result<Json::Array> sorted_string_set(const Json* strings, std::string_view name) {
  if (!strings || strings->is_null()) return Json::Array();
  if (!strings->is_array()) return wrong_kind(name, "an array of strings", *strings);
  std::set<std::string, Utf16Less> sorted;
  for (const Json& item : strings->as_array()) sorted.insert(TRY(scalar_text(item, name)));
  return Json::Array(sorted.begin(), sorted.end());
}

Result<Json::Object> sorted_string_map(const Json& object, std::string_view key) {
  Json sorted = Json::Object();
  for (const auto& [name, value] : TRY(object_member(object, key))) {
    if (value.is_null()) continue;
    std::string text = TRY(scalar_text(value, name));
    sorted.as_object().push_back({name, std::move(text)});
  }
  sorted.sort_keys();
  return std::move(sorted.as_object());
}

void append_strings(const Json& value, std::string& out) {
  if (value.is_string()) out += value.as_string();
  if (value.is_array())
    for (const Json& item : value.as_array()) append_strings(item, out);
  if (!value.is_object()) return;
  for (const auto& [key, item] : value.as_object()) {
    out += key;
    append_strings(item, out);
  }
}

Result<Json> canonical_metadata(const Json* metadata) {
  if (!metadata || metadata->is_null()) return Json();
  if (!metadata->is_object()) return wrong_kind("metadata", "an object", *metadata);
  Json tags = Json::Object();
  for (const auto& [path, names] : TRY(object_member(*metadata, "tags"))) {
    Json sorted = TRY(sorted_string_set(&names, path));
    tags.as_object().push_back({path, std::move(sorted)});
  }
  tags.sort_keys();
  Json::Object properties = TRY(sorted_string_map(*metadata, "properties"));
  Json::Array sensitive = TRY(sorted_string_set(metadata->find("sensitive"), "sensitive"));
  return assemble(std::move(tags.as_object()), std::move(properties), std::move(sensitive));
}

Json merge_metadata(const Json& earlier, const Json& later) {
  if (earlier.is_null() || later.is_null()) return later.is_null() ? earlier : later;
  Json sensitive = Json::Array();
  for (const Json* names : {earlier.find("sensitive"), later.find("sensitive")})
    if (names)
      for (const Json& name : names->as_array()) sensitive.as_array().push_back(name);
  return assemble(merge_members(earlier.find("tags"), later.find("tags")),
                  merge_members(earlier.find("properties"), later.find("properties")),
                  *sorted_string_set(&sensitive, "sensitive"));
}

std::optional<std::string_view> metadata_property(const Json& metadata, std::string_view name) {
  const Json* properties = metadata.find("properties");
  const Json* value = properties ? properties->find(name) : nullptr;
  if (!value) return std::nullopt;
  return value->as_string();
}

Json with_property(const Json& metadata, std::string_view name, std::string_view value) {
  return merge_metadata(metadata, assemble({}, {{std::string(name), value}}, {}));
}

Json without_property(const Json& metadata, std::string_view name) {
  if (metadata.is_null()) return {};
  Json rest = metadata;
  if (Json* properties = rest.find("properties")) {
    properties->erase(name);
    if (properties->as_object().empty()) rest.erase("properties");
  }
  return rest.as_object().empty() ? Json() : rest;
}

void append_metadata_bytes(const Json& metadata, std::string& out) {
  if (metadata.is_null()) return;
  out += '\x01';
  for (const Json::Member& part : metadata.as_object()) append_strings(part.value, out);
}

}  // namespace cadastre::registry
