#include "serde/schema_loader.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/try.h"

namespace cadastre::serde {
namespace {

constexpr size_t kMaxReferences = 2000;

// Each version is fetched and parsed once, however many paths lead to it.
class Loader {
 public:
  Loader(const Client& client, SchemaType type) : client_(client), type_(type) {}

  struct Import;
  // All that a schema reaches, each after those that it needs. The first holder of a name wins.
  using Closure = std::vector<const Import*>;

  struct Loaded {
    SchemaPtr schema;
    Closure closure;
  };
  struct Import {
    Dependency dependency;
    const Closure* closure;
  };

  Result<Loaded> load(const SchemaDefinition& definition, std::string_view subject) {
    Closure closure;
    std::unordered_set<std::string_view> names;
    for (const SchemaReference& reference : definition.references) {
      if (names.contains(reference.name)) continue;
      const Import* import = TRY(follow(reference, subject));
      for (const Import* indirect : *import->closure)
        if (names.insert(indirect->dependency.name).second) closure.push_back(indirect);
      if (names.insert(import->dependency.name).second) closure.push_back(import);
    }
    std::vector<Dependency> dependencies;
    dependencies.reserve(closure.size());
    for (const Import* import : closure) dependencies.push_back(import->dependency);
    return Loaded{TRY(format_of(type_).parse(definition.text, dependencies,
                                             {.strictness = Strictness::kStored})),
                  std::move(closure)};
  }

 private:
  Result<const Import*> follow(const SchemaReference& reference, std::string_view referrer) {
    const std::string subject = seen_from(referrer, reference.subject);
    const auto [place, is_new] = versions_.try_emplace({subject, reference.version});
    Loaded& loaded = place->second;
    const auto at_reference = [&](Error error) {
      return within(fmt::format("Reference {} (subject {}, version {})", quote(reference.name),
                                quote(subject), reference.version),
                    std::move(error));
    };
    if (versions_.size() > kMaxReferences)
      return Error{ErrorCode::kInvalidSchema,
                   fmt::format("The schema refers to more than {} others.", kMaxReferences)};
    if (is_new) {
      const Result<RegisteredSchemaPtr> target =
          client_.schema_by_version(subject, reference.version, Client::Deleted::kInclude);
      if (!target) return at_reference(target.error());
      if (const Result<void> same = require_type(**target, type_); !same)
        return at_reference(same.error());
      loaded = TRY(load(**target, subject));
    }
    if (!loaded.schema) return at_reference({ErrorCode::kInvalidSchema, "It refers to itself."});
    return &imports_.emplace_back(
        Import{{reference.name, subject, reference.version, loaded.schema}, &loaded.closure});
  }

  const Client& client_;
  const SchemaType type_;
  std::map<std::pair<std::string, int>, Loaded> versions_;
  std::deque<Import> imports_;
};

}  // namespace

std::string seen_from(std::string_view referrer, const std::string& subject) {
  if (!referrer.starts_with(":.") || subject.starts_with(":.")) return subject;
  return fmt::format("{}:{}", referrer.substr(0, referrer.find(':', 1)), subject);
}

Result<SchemaPtr> load_schema(const Client& client, const SchemaDefinition& definition,
                              std::string_view subject) {
  return TRY(Loader(client, definition.type).load(definition, subject)).schema;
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

Error within(std::string_view context, Error error) {
  error.message = fmt::format("{}: {}", context, error.message);
  return error;
}

}  // namespace cadastre::serde
