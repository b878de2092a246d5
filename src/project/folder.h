#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/manifest.h"
#include "project/workspace.h"

namespace cadastre::project {

// A schema file of a folder, and where it belongs in a registry.
struct Member {
  Path path;
  SchemaType type;
  std::optional<Level> level;
};

// A folder of schemas with its manifest applied. No schema has been read yet.
struct Folder {
  // By subject.
  std::map<std::string, Member> members;
  std::unique_ptr<Workspace> workspace;

  // Reads and links every member. Where one is to blame for another's fault, the error is its own.
  Result<void> link_all() const;
  Result<SchemaFile*> open(const Member& member) const {
    return workspace->open(member.path, member.type);
  }
  Result<SchemaFile*> parse(const Member& member) const;
};

// `source` must outlive the folder. Two files that claim one subject are an error.
Result<Folder> open_folder(const FileSource& source, const Path& root,
                           const std::vector<Path>& include_paths, Strictness strictness);

Error no_schemas_in(std::string_view folder_name);

}  // namespace cadastre::project
