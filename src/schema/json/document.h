#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/json.h"
#include "schema/allowance.h"
#include "schema/json/node.h"

namespace cadastre::json_schema {

struct Document;

// A schema with an address of its own, and all within it that has none.
struct Resource {
  const Document* document = nullptr;
  const Json* root = nullptr;
  std::string uri;
  std::map<std::string, const Json*, std::less<>> anchors;
  // `$recursiveAnchor` is the one named "". The nodes are set by load().
  std::map<std::string, std::pair<const Json*, const Node*>, std::less<>> dynamic_anchors;
};

// One schema text. Its parts point at each other, so it never moves.
struct Document {
  // Finds the draft, the resources and the references of `value`, which was parsed from `source`.
  // It stops early once `allowance` is exceeded, and load() then fails.
  Document(std::string_view source, Json value, Allowance allowance = Allowance());
  Document(const Document&) = delete;

  std::string source_text;
  Json json;
  Allowance allowance;
  Draft draft = Draft::k7;
  // The first is the root.
  std::deque<Resource> resources;
  std::unordered_map<std::string_view, const Resource*> resource_by_uri;
  std::unordered_map<const Json*, const Resource*> resource_by_root;
  // Every reference that has an address, used or not.
  std::vector<std::pair<const Json*, const Resource*>> addressed_refs;

  // The rest is set by load().
  const Node* root = nullptr;
  std::unordered_map<const Json*, const Node*> node_by_source;
  std::deque<Node> nodes;
  std::deque<ValueSet> value_sets;
  std::unordered_map<std::string_view, Pattern> patterns;
  // The documents that the nodes point into.
  std::vector<std::shared_ptr<const Document>> used;

  // An kInvalidSchema error at the line and column of `value`.
  Error error(const Json& value, std::string_view cause) const;
};

using DocumentPtr = std::shared_ptr<const Document>;

struct NamedDocument {
  std::string_view name;
  const DocumentPtr* document = nullptr;
};

// Makes nodes of all that the root reaches. If `tolerant`, it cannot fail: keywords that make no
// sense are left out, and references that lead nowhere become Node::missing_ref.
Result<void> load(Document& document, std::span<const NamedDocument> references, bool tolerant);

// Calls `visit(schema, key, index)` for each subschema in a keyword's value. `key` is null outside
// an object of schemas, and `index` is negative outside a list.
void for_subschemas(const KeywordInfo& info, const Json& value, const auto& visit) {
  if (info.shape < Shape::kSchema || !has_shape(value, info.shape)) return;
  if (info.shape >= Shape::kSchemaMap) {
    for (const Json::Member& member : value.as_object())
      if (info.shape == Shape::kSchemaMap || !member.value.is_array())
        visit(member.value, &member.key, -1);
  } else if (value.is_array()) {
    int index = 0;
    for (const Json& item : value.as_array())
      visit(item, static_cast<const std::string*>(nullptr), index++);
  } else {
    visit(value, static_cast<const std::string*>(nullptr), -1);
  }
}

}  // namespace cadastre::json_schema
