#include "project/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/errors.h"
#include "base/json.h"
#include "base/text.h"
#include "base/try.h"
#include "schema/dependency_order.h"
#include "schema/json/uri.h"

namespace cadastre::project {
namespace {

// A server's default.
constexpr size_t kMostReferences = 2000;

Error at_need(const SchemaFile& file, const Survey::Need& need, std::string_view cause) {
  return {ErrorCode::kBadInput, fmt::format("{}: line {}: {}", file.name, need.line, cause)};
}

Error cycle(std::span<const SchemaFile* const> files) {
  std::string chain;
  for (const SchemaFile* file : files) chain += file->name + " -> ";
  return {ErrorCode::kBadInput,
          fmt::format("these files need each other in a cycle: {}{}. A registry cannot hold that; "
                      "put the types that refer to each other in one file.",
                      chain, files.front()->name)};
}

// A registry gives each name one meaning among all that a schema reaches.
Result<void> check_reach(const SchemaFile& file) {
  const std::vector<const SchemaFile::Edge*> reached = in_dependency_order(file.edges);
  TRY(check_reference_count(file, reached.size()));
  std::unordered_map<std::string_view, const SchemaFile*> meant;
  for (const SchemaFile::Edge& edge : file.edges) meant.emplace(edge.name, edge.target);
  for (const SchemaFile::Edge* edge : reached)
    if (const auto own = meant.find(edge->name); own != meant.end() && own->second != edge->target)
      return name_with_two_meanings(file, edge->name, *own->second, *edge->target);
  return {};
}

// A JSON Schema with an `$id` needs absolute addresses; its neighbours lie as their addresses do.
std::string relative_address(const SchemaFile& file, const std::string& address) {
  if (file.survey.provides.empty()) return address;
  const Path base = Path(file.survey.provides.front()).parent_path();
  const Path relative = Path(address).lexically_relative(base);
  return relative.empty() || address.find("://") == std::string::npos ? address : relative.native();
}

// An address as a file's path: without its percent escapes, unless they make it no path.
std::string path_of_address(const std::string& address) {
  const std::string decoded = json_schema::percent_decoded(address);
  return decoded.find('\0') == std::string::npos ? decoded : address;
}

}  // namespace

Result<void> check_reference_count(const SchemaFile& file, size_t count) {
  if (count <= kMostReferences) return {};
  return Error{ErrorCode::kBadInput, fmt::format("{} refers to more schemas than the limit of {}.",
                                                 file.name, kMostReferences)};
}

Error name_with_two_meanings(const SchemaFile& file, std::string_view name, const SchemaFile& one,
                             const SchemaFile& other) {
  return {ErrorCode::kBadInput,
          fmt::format("{} reaches both {} and {} under the name {}. Rename one of them.", file.name,
                      one.name, other.name, quote(name))};
}

Result<SchemaFile*> Workspace::open(const Path& path, SchemaType type) {
  std::pair key(path.native(), type);
  if (const auto known = files_.find(key); known != files_.end()) return &known->second;
  std::string text = TRY(source_.read(path));
  SchemaFile file{path, source_.name_of(path), type, std::move(text)};
  if (trim(file.text).empty()) return Error{ErrorCode::kInvalidSchema, file.name + " is empty"};
  Result<Survey> survey = format_of(type).survey(file.text);
  if (!survey) return at_place(file.name, survey.error());
  file.survey = *std::move(survey);
  return &files_.emplace(std::move(key), std::move(file)).first->second;
}

Result<void> Workspace::link(SchemaFile& file) {
  std::vector<const SchemaFile*> trail;
  return link(file, trail);
}

Result<void> Workspace::link(SchemaFile& file, std::vector<const SchemaFile*>& trail) {
  if (file.linked) return {};
  if (const auto start = std::ranges::find(trail, &file); start != trail.end())
    return cycle({start, trail.end()});
  if (!trail.empty()) TRY(check_reference_count(*trail.front(), trail.size()));
  trail.push_back(&file);
  std::vector<SchemaFile::Edge> edges;
  std::unordered_set<const SchemaFile*> targets;
  for (const Survey::Need& need : file.survey.needs) {
    SchemaFile* target = TRY(find(file, need));
    TRY(link(*target, trail));
    // One Avro reference brings in every type of its file.
    if (targets.insert(target).second || file.type != SchemaType::kAvro)
      edges.push_back({need.name, target});
  }
  trail.pop_back();
  file.edges = std::move(edges);
  TRY(check_reach(file));
  file.linked = true;
  linked_.push_back(&file);
  return {};
}

Result<SchemaFile*> Workspace::find(const SchemaFile& file, const Survey::Need& need) {
  SchemaFile* found = nullptr;
  if (file.type != SchemaType::kProtobuf) found = TRY(find_by_name(file, need));
  if (!found && file.type != SchemaType::kAvro) found = TRY(find_by_path(file, need.name));
  if (found) return found;

  std::string places;
  std::string fault;
  for (const Search::Root& root : search_.roots) {
    places += fmt::format("{}{} {}", places.empty() ? "" : " or ",
                          root.deep ? "under" : "directly in", source_.name_of(root.path));
    const auto index = indexes_.find({&root, file.type});
    if (index != indexes_.end() && !index->second.fault.empty())
      fault = "\nOne file could not be searched: " + index->second.fault;
  }
  return at_need(
      file, need,
      fmt::format("{} is in no file {}. {}{}", quote(need.name), places, search_.advice, fault));
}

Result<SchemaFile*> Workspace::find_by_path(const SchemaFile& file, const std::string& name) {
  std::vector<Path> candidates;
  if (file.type == SchemaType::kJson)
    candidates.push_back(file.path.parent_path() / path_of_address(relative_address(file, name)));
  for (const Search::Root& root : search_.roots)
    candidates.push_back(root.path /
                         (file.type == SchemaType::kJson ? path_of_address(name) : name));
  for (Path folder = file.path;
       file.type == SchemaType::kProtobuf && !path_below(search_.top, folder).empty();) {
    folder = folder.parent_path();
    candidates.push_back(folder / name);
  }
  for (const Path& candidate : candidates)
    if (const Path path = candidate.lexically_normal(); source_.has(path))
      return open(path, file.type);
  return nullptr;
}

Result<SchemaFile*> Workspace::find_by_name(const SchemaFile& file, const Survey::Need& need) {
  // A relative address means the file that lies there, whatever others call themselves.
  if (file.type == SchemaType::kJson)
    if (const Path near = (file.path.parent_path() / path_of_address(need.name)).lexically_normal();
        source_.has(near))
      return open(near, file.type);
  for (const Search::Root& root : search_.roots) {
    const Index& index = *TRY(index_of(root, file.type));
    auto entry = index.providers.find(need.name);
    // A relative `$id` is listed without its escapes.
    if (entry == index.providers.end()) entry = index.providers.find(path_of_address(need.name));
    if (entry == index.providers.end()) continue;
    // A file that is the type beats those that only hold a copy of it.
    std::vector<SchemaFile*> owners;
    std::ranges::copy_if(entry->second, std::back_inserter(owners), [&](const SchemaFile* other) {
      return other->survey.provides.front() == entry->first;
    });
    const std::vector<SchemaFile*>& best = owners.empty() ? entry->second : owners;
    if (best.size() == 1) return best.front();
    return at_need(file, need,
                   fmt::format("{} is defined in both {} and {}. Keep one definition.",
                               quote(need.name), best[0]->name, best[1]->name));
  }
  return nullptr;
}

Result<const Workspace::Index*> Workspace::index_of(const Search::Root& root, SchemaType type) {
  if (const auto known = indexes_.find({&root, type}); known != indexes_.end())
    return &known->second;
  Index index;
  for (const Path& path : TRY(source_.list(root.path, root.deep))) {
    if (search_.type_of(path) != type) continue;
    const Result<SchemaFile*> file = open(path, type);
    if (!file) {
      index.fault = file.error().message;
      continue;
    }
    for (const std::string& name : (*file)->survey.provides) index.providers[name].push_back(*file);
  }
  return &(indexes_[{&root, type}] = std::move(index));
}

Result<SchemaPtr> Workspace::parse(SchemaFile& file) {
  if (file.schema) return file.schema;
  TRY(link(file));
  std::vector<Dependency> dependencies;
  for (const SchemaFile::Edge* edge : in_dependency_order(file.edges)) {
    SchemaPtr schema = TRY(parse(*edge->target));
    dependencies.push_back({edge->name, edge->target->name, 1, std::move(schema)});
  }
  Result<SchemaPtr> schema =
      format_of(file.type).parse(file.text, dependencies, {.strictness = strictness_});
  if (!schema) return at_place(file.name, schema.error());
  return file.schema = *schema;
}

}  // namespace cadastre::project
