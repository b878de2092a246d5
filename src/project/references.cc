#include "project/references.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/try.h"
#include "schema/json/uri.h"

namespace cadastre::project {
namespace {

using Edges = std::vector<SchemaFile::Edge>;

// The stored text spells out a type that is not a reference's own, so clients see it defined twice.
Result<void> check_no_nested_type_is_used(const SchemaFile& file) {
  std::unordered_set<std::string_view> top_level;
  for (const auto& edge : file.edges) top_level.insert(edge.target->survey.provides.front());
  for (const Survey::Need& need : file.survey.needs) {
    if (top_level.contains(need.name)) continue;
    for (const auto& edge : file.edges)
      if (std::ranges::count(edge.target->survey.provides, need.name) > 0)
        return Error{ErrorCode::kBadInput,
                     fmt::format("{0}: line {1}: {2} is nested in {3}, and clients cannot read a "
                                 "schema that uses it from there; move {2} to a file of its own.",
                                 file.name, need.line, need.name, edge.target->name)};
  }
  return {};
}

bool has_scheme(std::string_view address) { return address.find(':') < address.find('/'); }

// What a client makes of `address` in a document that it knows as `base`. Escapes stay as written.
std::string address_seen_from(const std::string& base, const std::string& address) {
  if (has_scheme(address)) return address;
  if (has_scheme(base)) return json_schema::resolve_uri(base, address);
  std::string joined = (Path(base).parent_path() / address).lexically_normal();
  while (joined.starts_with("../")) joined.erase(0, 3);  // As in any URI.
  return joined;
}

// Clients keep one table of names for all that a schema reaches, and look each `$ref` up in it
// after resolving it against the name of the document that it is in.
Result<Edges> with_indirect_documents(const SchemaFile& file) {
  Edges references = file.edges;
  Edges reached = file.edges;
  std::unordered_map<std::string, const SchemaFile*> meant;
  for (const auto& edge : reached) meant.emplace(edge.name, edge.target);
  for (size_t at = 0; at < reached.size(); ++at) {
    const SchemaFile::Edge through = reached[at];
    for (const auto& [written, target] : through.target->edges) {
      const std::string name = address_seen_from(through.name, written);
      const auto [known, is_new] = meant.emplace(name, target);
      if (known->second != target)
        return name_with_two_meanings(file, name, *known->second, *target);
      if (!is_new) continue;
      reached.push_back({name, target});
      if (name != written) references.push_back({name, target});
    }
    TRY(check_reference_count(file, reached.size()));
  }
  return references;
}

}  // namespace

Result<Edges> references_to_register(const SchemaFile& file) {
  if (file.type == SchemaType::kJson) return with_indirect_documents(file);
  if (file.type == SchemaType::kAvro) TRY(check_no_nested_type_is_used(file));
  return file.edges;
}

}  // namespace cadastre::project
