#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cadastre/result.h"
#include "schema/level.h"

namespace cadastre::project {

inline constexpr std::string_view kManifestName = "schemas.toml";

// What a folder says about its schemas. Paths start at the folder. The default one says nothing.
struct Manifest {
  struct Entry {
    std::string subject;
    std::optional<Level> level;
    std::optional<SchemaType> type;
  };

  std::optional<Level> level;
  std::vector<std::string> ignore;
  std::vector<std::string> import_roots;
  std::map<std::string, Entry, std::less<>> files;

  // Empty for a file that is ignored or is no schema.
  std::optional<SchemaType> type_of(std::string_view path) const;
  std::optional<Level> level_of(std::string_view path) const;
  std::string subject_of(std::string_view path) const;
};

// An error names the line. Unknown keys are errors.
Result<Manifest> parse_manifest(std::string_view text);

}  // namespace cadastre::project
