#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/check/disk_files.h"

namespace cadastre::cli {

// One folder as it was at a commit. What lies outside the folder comes from the disk.
class GitFiles final : public project::FileSource {
 public:
  // Runs git twice, however many schemas there are. A file with another ending may be anything, so
  // it is fetched only when it is read. `disk` must outlive the result.
  static Result<GitFiles> load(const DiskFiles& disk, const project::Path& folder,
                               const std::string& revision);

  bool has(const project::Path& file) const override;
  Result<std::string> read(const project::Path& file) const override;
  Result<std::vector<project::Path>> list(const project::Path& folder, bool deep) const override;
  std::string name_of(const project::Path& file) const override;

 private:
  struct Blob {
    std::string request;  // The line that asks `git cat-file` for it.
    std::optional<std::string> content;
  };

  GitFiles(const DiskFiles& disk, project::Path folder, std::string revision)
      : disk_(disk), folder_(std::move(folder)), revision_(std::move(revision)) {}

  bool covers(const project::Path& path) const;
  // The content of each of `files`, in one run of git.
  Result<std::vector<std::string>> fetch(const std::vector<project::Path>& files) const;
  Error unreadable(std::string_view cause) const;

  const DiskFiles& disk_;
  project::Path folder_;
  std::string revision_;
  // By absolute path.
  std::map<std::string, Blob> blobs_;
};

}  // namespace cadastre::cli
