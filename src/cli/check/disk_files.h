#pragma once

#include <string>
#include <vector>

#include "project/file_source.h"

namespace cadastre::cli {

class DiskFiles final : public project::FileSource {
 public:
  bool has(const project::Path& file) const override;
  Result<std::string> read(const project::Path& file) const override;
  Result<std::vector<project::Path>> list(const project::Path& folder, bool deep) const override;
  std::string name_of(const project::Path& file) const override;

  // What the user typed, as a Path.
  project::Path locate(const std::string& written) const;
  // The same, but it must be a folder.
  Result<project::Path> locate_folder(const std::string& written) const;

 private:
  project::Path working_folder_ = std::filesystem::current_path();
};

bool is_folder(const project::Path& path);

}  // namespace cadastre::cli
