#pragma once

#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "project/file_source.h"
#include "schema/format.h"

namespace cadastre::project {

struct SchemaFile {
  struct Edge {
    std::string name;  // The reference's name.
    SchemaFile* target;
  };

  Path path;
  std::string name;  // For messages.
  SchemaType type;
  std::string text;
  Survey survey;
  // The files that it needs directly, once it is linked.
  std::vector<Edge> edges;
  bool linked = false;
  SchemaPtr schema;
};

// Where the files that a schema needs are looked for.
struct Search {
  struct Root {
    Path path;
    // Whether names are also looked for in the folders below it.
    bool deep = true;
  };
  // In order of precedence.
  std::vector<Root> roots;
  // Failing those, an import is tried in the importer's folder and those above it, up to this one.
  Path top = "/";
  // Which files may hold a name, and in what format.
  std::function<std::optional<SchemaType>(const Path&)> type_of;
  // What to do about a name that is not found.
  std::string advice = "Mend the name, or add the file.";
};

// Schema files as they were at one time, each read, linked and parsed at most once, and only when
// it is needed. Every error names the file and the line. The files last as long as the workspace.
class Workspace {
 public:
  Workspace(const FileSource& source, Search search, Strictness strictness)
      : source_(source), search_(std::move(search)), strictness_(strictness) {}

  Result<SchemaFile*> open(const Path& path, SchemaType type);
  // Finds all that `file` needs, directly or not. A missing file or a cycle is an error.
  Result<void> link(SchemaFile& file);
  Result<SchemaPtr> parse(SchemaFile& file);

  // The files that have been linked, each after those that it needs.
  const std::vector<SchemaFile*>& linked() const { return linked_; }

 private:
  // The files of one format under one root, by the names that they define.
  struct Index {
    std::unordered_map<std::string, std::vector<SchemaFile*>> providers;
    // Of a file that could not be indexed.
    std::string fault;
  };

  Result<void> link(SchemaFile& file, std::vector<const SchemaFile*>& trail);
  Result<SchemaFile*> find(const SchemaFile& file, const Survey::Need& need);
  // These two give null if they find nothing.
  Result<SchemaFile*> find_by_path(const SchemaFile& file, const std::string& name);
  Result<SchemaFile*> find_by_name(const SchemaFile& file, const Survey::Need& need);
  Result<const Index*> index_of(const Search::Root& root, SchemaType type);

  const FileSource& source_;
  const Search search_;
  const Strictness strictness_;
  std::map<std::pair<std::string, SchemaType>, SchemaFile> files_;
  std::map<std::pair<const Search::Root*, SchemaType>, Index> indexes_;
  std::vector<SchemaFile*> linked_;
};

// The limits on all that `file` reaches.
Result<void> check_reference_count(const SchemaFile& file, size_t count);
Error name_with_two_meanings(const SchemaFile& file, std::string_view name, const SchemaFile& one,
                             const SchemaFile& other);

}  // namespace cadastre::project
