#include "schema/json/resolver.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "schema/json/uri.h"

namespace cadastre::json_schema {
namespace {

const DocumentPtr& meta_document(Draft draft) {
  static const auto documents = [] {
    std::array<DocumentPtr, static_cast<size_t>(Draft::k2020) + 1> all;
    for (size_t i = 0; i < all.size(); ++i) {
      auto document = std::make_shared<Document>("", meta_schema(static_cast<Draft>(i)));
      load(*document, {}, true).value();
      all[i] = std::move(document);
    }
    return all;
  }();
  return documents[static_cast<size_t>(draft)];
}

std::string unescaped(std::string_view token) {
  std::string name;
  for (size_t i = 0; i < token.size(); ++i) {
    const bool escape = token.substr(i).starts_with("~0") || token.substr(i).starts_with("~1");
    name += escape && token[++i] == '1' ? '/' : escape ? '~' : token[i];
  }
  return name;
}

}  // namespace

Result<Resolver::Target> Resolver::resolve(std::string_view reference, const Resource& from) {
  const Reference parts(reference);
  const Resource* resource = parts.address.empty() ? &from : find_resource(parts.address, from);
  if (!resource)
    return Error{ErrorCode::kInvalidSchema,
                 fmt::format("the reference {} leads to an unknown schema, and schemas are never "
                             "fetched; register it and add a reference named {}",
                             quote(reference), quote(parts.address))};
  const std::string fragment = percent_decoded(parts.fragment);
  Target target{nullptr, resource};
  if (fragment.empty() || fragment[0] == '/')
    target = follow_pointer(fragment, *resource);
  else if (const auto anchor = resource->anchors.find(fragment); anchor != resource->anchors.end())
    target.schema = anchor->second;
  if (target.schema && has_shape(*target.schema, Shape::kSchema)) return target;
  return Error{ErrorCode::kInvalidSchema,
               fmt::format("the reference {} leads to {}; point it at a schema", quote(reference),
                           target.schema ? target.schema->kind_name() : "nothing")};
}

const Resource* Resolver::find_resource(std::string_view address, const Resource& from) {
  const std::string uri = resolve_uri(from.uri, address);
  const auto& own = from.document->resource_by_uri;
  if (const auto found = own.find(uri); found != own.end()) return found->second;
  if (const Resource* found = find_reference(address, uri, *from.document)) return found;
  const std::optional<Draft> draft = draft_at(uri);
  return draft ? &meta_document(*draft)->resources.front() : nullptr;
}

const Resource* Resolver::find_reference(std::string_view address, const std::string& uri,
                                         const Document& from) {
  if (by_name_.empty())
    for (const auto& [name, document] : references_)
      by_name_.emplace(Reference(name).address, document);
  for (const std::string_view name : {std::string_view(uri), address})
    if (const auto found = by_name_.find(name); found != by_name_.end())
      return use(*found->second, (*found->second)->resources.front());

  const std::string& base = from.resources.front().uri;
  auto& by_uri = by_base_and_uri_[base];
  if (by_uri.empty()) {
    for (const auto& [name, document] : references_)
      by_uri.try_emplace(resolve_uri(base, Reference(name).address), document,
                         &(*document)->resources.front());
    for (const auto& [name, document] : references_)
      for (const Resource& resource : (*document)->resources)
        by_uri.try_emplace(resource.uri, document, &resource);
  }
  const auto found = by_uri.find(uri);
  return found == by_uri.end() ? nullptr : use(*found->second.first, *found->second.second);
}

const Resource* Resolver::use(const DocumentPtr& document, const Resource& resource) {
  if (used_.insert(document.get()).second) loading_.used.push_back(document);
  return &resource;
}

Resolver::Target Resolver::follow_pointer(std::string_view pointer, const Resource& resource) {
  Target target{resource.root, &resource};
  if (pointer.empty()) return target;
  const auto& roots = resource.document->resource_by_root;
  for (const std::string_view token : split(pointer.substr(1), '/')) {
    target.schema = child(*target.schema, unescaped(token));
    if (!target.schema) break;
    if (const auto found = roots.find(target.schema); found != roots.end())
      target.resource = found->second;
  }
  if (target.schema) return target;
  // Generators write "#/" for the root, and "#/$defs/X" for what they put under "definitions".
  if (pointer == "/") return {resource.root, &resource};
  constexpr std::string_view kDefs = "/$defs/";
  if (!pointer.starts_with(kDefs)) return target;
  return follow_pointer(fmt::format("/definitions/{}", pointer.substr(kDefs.size())), resource);
}

const Json* Resolver::child(const Json& parent, const std::string& name) {
  constexpr size_t kLongestScan = 16;
  if (parent.is_array()) {
    const std::optional<size_t> index = parse_number<size_t>(name);
    return index && *index < parent.as_array().size() ? &parent.as_array()[*index] : nullptr;
  }
  if (!parent.is_object() || parent.as_object().size() <= kLongestScan) return parent.find(name);
  auto& members = members_[&parent];
  if (members.empty())
    for (const Json::Member& member : parent.as_object())
      members.emplace(member.key, &member.value);
  const auto found = members.find(name);
  return found == members.end() ? nullptr : found->second;
}

}  // namespace cadastre::json_schema
