#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "registry/draft.h"

// A registry as JSON Lines: a header with the highest ids, a line for each record, and an end.
namespace cadastre::registry {

std::string export_lines(const Catalog& catalog);

// Takes any run of whole lines of an export. An error names the line.
Result<std::vector<Change>> read_export_lines(std::string_view lines);

struct ImportReport {
  size_t added = 0;
  size_t unchanged = 0;
  std::vector<std::string> conflicts;
};

// Adds what the registry lacks, whatever its mode; or nothing, if anything is there already with
// another value, or on a `dry_run`.
ImportReport decide_import(Draft& draft, std::span<const Change> changes, bool dry_run);

}  // namespace cadastre::registry
