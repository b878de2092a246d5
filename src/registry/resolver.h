#pragma once

#include <map>
#include <span>
#include <vector>

#include "base/digest.h"
#include "base/lru_cache.h"
#include "registry/catalog.h"
#include "registry/queries.h"
#include "registry/settings.h"
#include "schema/format.h"

namespace cadastre::registry {

// Stored schemas that were parsed lately, by Resolver::Node::key.
using SchemaCache = LruCache<Sha256, SchemaPtr, DigestHash>;

// Follows references through one catalog, and parses what they lead to when it is asked for.
class Resolver {
 public:
  struct Node;
  struct Edge {
    std::string name;
    Node* target;
  };
  struct Node {
    VersionPtr version;
    std::vector<Edge> edges;
    // Stands for the content and everything that it refers to.
    Sha256 key{};
    bool complete = false;
    SchemaPtr schema;
  };

  Resolver(const Catalog& catalog, SchemaCache& cache, const RegistrySettings& settings,
           const MayRead& may_read)
      : catalog_(catalog), cache_(cache), settings_(settings), may_read_(may_read) {}

  // Neither parses anything. Unless `deleted_too`, the direct targets must be live.
  Result<std::vector<Edge>> follow(std::string_view context, const Attributes& attributes,
                                   bool deleted_too);
  Result<Node*> follow(const VersionPtr& version);

  Result<SchemaPtr> parse(Node& node);
  // All that `edges` lead to, parsed, as a Format takes it.
  Result<std::vector<Dependency>> dependencies(std::span<const Edge> edges);

  static Sha256 key_of(std::span<const Edge> edges, uint64_t serial);
  // The size of all the text that has been reached.
  size_t text_bytes() const { return text_bytes_; }

 private:
  const Catalog& catalog_;
  SchemaCache& cache_;
  const RegistrySettings& settings_;
  const MayRead& may_read_;
  std::map<const Version*, Node> nodes_;
  size_t references_followed_ = 0;
  size_t text_bytes_ = 0;
};

}  // namespace cadastre::registry
