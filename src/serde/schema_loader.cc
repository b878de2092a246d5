#include "serde/schema_loader.h"

#include <fmt/core.h>

#include <map>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/json.h"
#include "base/try.h"
#include "schema/dependency_order.h"

namespace cadastre::serde {
namespace {

constexpr size_t kMaxReferences = 2000;

// Each version is fetched and parsed once, however many paths lead to it.
class Loader {
 public:
  struct Node {
    struct Edge {
      std::string name;
      const Node* target;
    };
    std::string subject;
    int version = 0;
    std::vector<Edge> edges;
    SchemaPtr schema;  // Null while it is being loaded.
  };

  Loader(const Client& client, SchemaType type) : client_(client), type_(type) {}

  // Gives `node` its edges and its schema.
  Result<void> load(const SchemaDefinition& definition, Node& node) {
    for (const SchemaReference& reference : definition.references) {
      const Node* target = TRY(follow(reference, node.subject));
      node.edges.push_back({reference.name, target});
    }
    std::vector<Dependency> dependencies;
    for (const Node::Edge* edge : in_dependency_order(node.edges)) {
      const Node& target = *edge->target;
      dependencies.push_back({edge->name, target.subject, target.version, target.schema});
    }
    node.schema = TRY(
        format_of(type_).parse(definition.text, dependencies, {.strictness = Strictness::kStored}));
    return {};
  }

 private:
  Result<const Node*> follow(const SchemaReference& reference, std::string_view referrer) {
    const std::string subject = seen_from(referrer, reference.subject);
    const auto [place, is_new] =
        nodes_.try_emplace({subject, reference.version}, Node{subject, reference.version});
    Node& node = place->second;
    const auto at_reference = [&](Error error) {
      return at_place(fmt::format("Reference {} (subject {}, version {})", quote(reference.name),
                                  quote(subject), reference.version),
                      std::move(error));
    };
    if (nodes_.size() > kMaxReferences)
      return Error{ErrorCode::kInvalidSchema,
                   fmt::format("The schema refers to more than {} others.", kMaxReferences)};
    if (is_new) {
      const Result<RegisteredSchemaPtr> target =
          client_.schema_by_version(subject, reference.version, Client::Deleted::kInclude);
      if (!target) return at_reference(target.error());
      if (const Result<void> same = require_type(**target, type_); !same)
        return at_reference(same.error());
      TRY(load(**target, node));
    }
    if (!node.schema) return at_reference({ErrorCode::kInvalidSchema, "It refers to itself."});
    return &node;
  }

  const Client& client_;
  const SchemaType type_;
  std::map<std::pair<std::string, int>, Node> nodes_;
};

}  // namespace

std::string seen_from(std::string_view referrer, std::string_view subject) {
  // To a registry, the default context spelt out is the same as no context.
  constexpr std::string_view kDefaultContext = ":.:";
  if (subject.starts_with(kDefaultContext) && referrer.starts_with(":."))
    subject.remove_prefix(kDefaultContext.size());
  else if (subject.starts_with(":.") || !referrer.starts_with(":."))
    return std::string(subject);
  return fmt::format("{}:{}", referrer.substr(0, referrer.find(':', 1)), subject);
}

Result<SchemaPtr> load_schema(const Client& client, const SchemaDefinition& definition,
                              std::string_view subject) {
  Loader::Node root{std::string(subject)};
  TRY(Loader(client, definition.type).load(definition, root));
  return root.schema;
}

Result<SchemaPtr> load_registered(const Client& client, const RegisteredSchema& schema,
                                  std::string_view subject) {
  return load_schema(client, schema, schema.subject.empty() ? subject : schema.subject);
}

Result<void> require_type(const SchemaDefinition& schema, SchemaType type) {
  if (schema.type == type) return {};
  return Error{ErrorCode::kInvalidSchema,
               fmt::format("The schema is {}, not {}.", name_of(schema.type), name_of(type))};
}

}  // namespace cadastre::serde
