#include "cli/check/disk_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/files.h"

namespace cadastre::cli {

namespace fs = std::filesystem;
using project::Path;

bool is_folder(const Path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool DiskFiles::has(const Path& file) const {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored);
}

Result<std::string> DiskFiles::read(const Path& file) const {
  const std::string name = name_of(file);
  return read_text(name == "-" ? file.native() : name);
}

Result<std::vector<Path>> DiskFiles::list(const Path& folder, bool deep) const {
  std::vector<Path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const bool passed_over = project::is_passed_over(entry->path().filename().native());
    if (passed_over || !deep) entry.disable_recursion_pending();
    std::error_code ignored;
    if (!passed_over && entry->is_regular_file(ignored)) files.push_back(entry->path());
  }
  if (error) return bad_input(fmt::format("cannot list {}: {}", name_of(folder), error.message()));
  std::ranges::sort(files, {}, &Path::native);
  return files;
}

std::string DiskFiles::name_of(const Path& file) const {
  if (file == working_folder_) return ".";
  const std::string_view below = project::path_below(working_folder_, file);
  return below.empty() ? file.native() : std::string(below);
}

Path DiskFiles::locate(const std::string& written) const {
  const Path path = (working_folder_ / written).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

Result<Path> DiskFiles::locate_folder(const std::string& written) const {
  Path path = locate(written);
  if (!is_folder(path)) return bad_input(written + " is not a folder");
  return path;
}

}  // namespace cadastre::cli
