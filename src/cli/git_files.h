#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/disk_files.h"

namespace cadastre::cli {

// One folder as it was at a commit. What lies outside the folder comes from the disk.
class GitFiles final : public project::FileSource {
 public:
  // Runs git twice, however many files there are. `disk` must outlive the result.
  static Result<GitFiles> load(const DiskFiles& disk, const project::Path& folder,
                               const std::string& revision);

  bool has(const project::Path& file) const override;
  Result<std::string> read(const project::Path& file) const override;
  Result<std::vector<project::Path>> list(const project::Path& folder, bool deep) const override;
  std::string name_of(const project::Path& file) const override;

 private:
  GitFiles(const DiskFiles& disk, project::Path folder, std::string revision)
      : disk_(disk), folder_(std::move(folder)), revision_(std::move(revision)) {}

  bool covers(const project::Path& path) const;

  const DiskFiles& disk_;
  project::Path folder_;
  std::string revision_;
  // By absolute path.
  std::map<std::string, std::string> contents_;
};

}  // namespace cadastre::cli
