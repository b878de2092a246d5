#include "registry/resolver.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "registry/errors.h"
#include "registry/names.h"
#include "schema/dependency_order.h"

namespace cadastre::registry {
namespace {

// Roughly what a parsed schema occupies.
size_t cost_of(const Schema& schema) {
  return 2048 + std::max(12 * schema.text().size(), schema.footprint());
}

Error bad_reference(const Reference& reference, std::string_view fault) {
  return invalid_schema(
      fmt::format("Invalid schema: the reference {} names version {} of subject {}, {}",
                  quote(reference.name), reference.version, quote(reference.subject), fault));
}

}  // namespace

Result<std::vector<Resolver::Edge>> Resolver::follow(std::string_view context,
                                                     const Attributes& attributes,
                                                     bool deleted_too) {
  std::vector<Edge> edges;
  for (const Reference& reference : attributes.references) {
    const std::string subject = subject_seen_from(context, reference.subject);
    if (!may_read_(subject))
      return Error{
          ErrorCode::kForbidden,
          fmt::format("The schema refers to subject {}, which you may not read.", quote(subject))};
    const VersionPtr target = catalog_.version(subject, reference.version, true);
    if (!target) return bad_reference(reference, "which does not exist. Register it first.");
    if (target->deleted && !deleted_too)
      return bad_reference(reference, "which is soft-deleted. Refer to a live version.");
    if (target->content->type() != attributes.type)
      return bad_reference(reference,
                           fmt::format("which is {}, not {}.", name_of(target->content->type()),
                                       name_of(attributes.type)));
    if (!nodes_.contains(target.get())) ++references_followed_;
    if (std::max(references_followed_, edges.size() + 1) > settings_.max_references)
      return invalid_schema(fmt::format(
          "Invalid schema: it refers to more schemas than the limit of {} (--max-references).",
          settings_.max_references));
    Node* node = TRY(follow(target));
    if (!node->complete) return bad_reference(reference, "which refers back to it.");
    edges.push_back({reference.name, node});
  }
  return edges;
}

Result<Resolver::Node*> Resolver::follow(const VersionPtr& version) {
  const auto [place, is_new] = nodes_.try_emplace(version.get());
  Node& node = place->second;
  if (!is_new) return &node;
  const Content& content = *version->content;
  node.version = version;
  node.edges = TRY(follow(context_of(version->subject), content.attributes(), true));
  node.key = key_of(node.edges, content.serial());
  node.complete = true;
  text_bytes_ += content.quoted_text().size();
  return &node;
}

Sha256 Resolver::key_of(std::span<const Edge> edges, uint64_t serial) {
  std::string parts = std::to_string(serial);
  for (const Edge& edge : edges) {
    append_quoted(parts, edge.name);
    append_quoted(parts, edge.target->version->subject);
    parts += std::to_string(edge.target->version->number);
    parts += as_bytes(edge.target->key);
  }
  return sha256({parts});
}

Result<SchemaPtr> Resolver::parse(Node& node) {
  if (!node.schema) node.schema = cache_.find(node.key).value_or(nullptr);
  if (node.schema) return node.schema;
  const Version& version = *node.version;
  const std::vector<Dependency> needed = TRY(dependencies(node.edges));
  Result<SchemaPtr> parsed =
      format_of(version.content->type())
          .parse(version.content->text(), needed,
                 {.strictness = Strictness::kStored, .max_depth = settings_.max_schema_depth});
  if (!parsed)
    return invalid_schema(fmt::format("The stored version {} of subject {} cannot be parsed: {}",
                                      version.number, quote(version.subject),
                                      parsed.error().message));
  node.schema = *parsed;
  cache_.insert(node.key, node.schema, cost_of(*node.schema));
  return parsed;
}

Result<std::vector<Dependency>> Resolver::dependencies(std::span<const Edge> edges) {
  std::vector<Dependency> dependencies;
  for (const Edge* edge : in_dependency_order(edges)) {
    SchemaPtr schema = TRY(parse(*edge->target));
    const Version& version = *edge->target->version;
    dependencies.push_back({edge->name, version.subject, version.number, std::move(schema)});
  }
  return dependencies;
}

}  // namespace cadastre::registry
