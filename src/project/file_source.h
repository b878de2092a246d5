#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cadastre/result.h"
#include "cadastre/schema_type.h"

namespace cadastre::project {

// Absolute, and free of "." and "..".
using Path = std::filesystem::path;

// Where schema files come from: the disk, or a commit.
class FileSource {
 public:
  virtual ~FileSource() = default;

  virtual bool has(const Path& file) const = 0;
  // UTF-8 without a byte order mark. An error names the file.
  virtual Result<std::string> read(const Path& file) const = 0;
  // The files in `folder`, and if `deep` below it, sorted, less what is_passed_over().
  virtual Result<std::vector<Path>> list(const Path& folder, bool deep) const = 0;
  // For messages.
  virtual std::string name_of(const Path& file) const = 0;
};

// Hidden files and folders, and node_modules.
bool is_passed_over(std::string_view name);

// By the ending, in any letter case.
std::optional<SchemaType> type_of_file(std::string_view name);

// The way from `folder` down to `path`; empty if `path` is not below it.
std::string_view path_below(const Path& folder, const Path& path);

}  // namespace cadastre::project
