#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "schema/json/document.h"

namespace cadastre::json_schema {

// Finds what references lead to: in their own document, in the schema's registered references, or
// in a meta-schema. It fetches nothing.
class Resolver {
 public:
  struct Target {
    const Json* schema = nullptr;
    const Resource* resource = nullptr;
  };

  // `loading` is made to keep alive each document that a reference leads into.
  Resolver(Document& loading, std::span<const NamedDocument> references)
      : loading_(loading), references_(references) {}

  // An error's message is the cause alone.
  Result<Target> resolve(std::string_view reference, const Resource& from);

 private:
  const Resource* find_resource(std::string_view address, const Resource& from);
  const Resource* find_reference(std::string_view address, const std::string& uri,
                                 const Document& from);
  const Resource* use(const DocumentPtr& document, const Resource& resource);
  Target follow_pointer(std::string_view pointer, const Resource& resource);
  const Json* child(const Json& parent, const std::string& name);

  Document& loading_;
  std::span<const NamedDocument> references_;
  // These are filled when first needed.
  std::unordered_map<std::string_view, const DocumentPtr*> by_name_;
  std::unordered_map<
      std::string_view,
      std::unordered_map<std::string, std::pair<const DocumentPtr*, const Resource*>>>
      by_base_and_uri_;
  std::unordered_map<const Json*, std::unordered_map<std::string_view, const Json*>> members_;
  std::unordered_set<const Document*> used_;
};

}  // namespace cadastre::json_schema
