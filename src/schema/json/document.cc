#include "schema/json/document.h"

#include "base/text.h"
#include "schema/json/uri.h"

#include "base/json_fields.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;

// The part of a schema's id that counts. Up to draft 7 a `$ref` hides its siblings, though the
// root's id still serves as the base for references.
Reference id_of(const Document& document, const Json& schema) {
  const Json* id = schema.find(document.draft == Draft::k4 ? "id" : "$id");
  if (!id || !id->is_string()) return Reference("");
  const bool hidden =
      document.draft <= Draft::k7 && schema.find("$ref") && &schema != &document.json;
  return Reference(hidden ? "" : std::string_view(id->as_string()));
}

// `path_bytes` is about the length of the path that outlines and tags give the schema.
void index(Document& document, const Json& schema, Resource* resource, size_t path_bytes) {
  document.allowance.add_bytes(path_bytes);
  if (resource && document.allowance.exceeded()) return;
  const Reference id = id_of(document, schema);
  if (!resource || !id.address.empty()) {
    std::string uri(resource ? resource->uri : kDefaultBase);
    if (!id.address.empty()) uri = resolve_uri(uri, id.address);
    document.allowance.add_bytes(uri.size());
    resource = &document.resources.emplace_back(Resource{&document, &schema, std::move(uri)});
    document.resource_by_uri.emplace(resource->uri, resource);
    document.resource_by_root.emplace(&schema, resource);
  }
  if (!id.fragment.empty()) resource->anchors.emplace(id.fragment, &schema);
  if (!schema.is_object()) return;
  for (const auto& [name, value] : schema.as_object()) {
    const KeywordInfo* info = find_keyword(name, document.draft);
    if (!info || !has_shape(value, info->shape)) continue;
    const Keyword keyword = info->keyword;
    if (keyword == kAnchor || keyword == kDynamicAnchor)
      resource->anchors.emplace(value.as_string(), &schema);
    if (keyword == kDynamicAnchor) resource->dynamic_anchors[value.as_string()].first = &schema;
    if (keyword == kRecursiveAnchor && value.as_bool() && &schema == resource->root)
      resource->dynamic_anchors[""].first = &schema;
    if ((keyword == kRef || keyword == kDynamicRef) &&
        !Reference(value.as_string()).address.empty())
      document.addressed_refs.emplace_back(&value, resource);
    for_subschemas(*info, value, [&](const Json& subschema, const std::string* key, int) {
      index(document, subschema, resource,
            path_bytes + info->name.size() + (key ? key->size() : 0));
    });
  }
}

}  // namespace

Document::Document(std::string_view source, Json value, Allowance allowance)
    : source_text(source), json(std::move(value)), allowance(allowance) {
  if (const Json* declared = json.find("$schema"); declared && declared->is_string())
    draft = draft_at(declared->as_string()).value_or(Draft::k7);
  index(*this, json, nullptr, string_or_empty(json, "title").size());
}

Error Document::error(const Json& value, std::string_view cause) const {
  return error_at(ErrorCode::kInvalidSchema, JsonPositions(source_text).of(value), cause);
}

}  // namespace cadastre::json_schema
