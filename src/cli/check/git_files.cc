#include "cli/check/git_files.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/json.h"
#include "base/text.h"
#include "base/try.h"
#include "cli/command.h"
#include "cli/files.h"
#include "project/manifest.h"

namespace cadastre::cli {
namespace {

using project::Path;

// Git sets these for its hooks, and with them it would take any folder for the top of the tree.
std::vector<char*> environment_for_git() {
  std::vector<char*> variables;
  for (char** variable = environ; *variable; ++variable)
    if (const std::string_view text = *variable;
        !text.starts_with("GIT_DIR=") && !text.starts_with("GIT_WORK_TREE="))
      variables.push_back(*variable);
  variables.push_back(nullptr);
  return variables;
}

// Its three streams are temporary files, so that neither side can block the other.
Result<std::string> run_git(const Path& folder, std::vector<std::string> words,
                            std::string_view input = {}) {
  const File streams[] = {File(std::tmpfile()), File(std::tmpfile()), File(std::tmpfile())};
  if (!streams[1] || !streams[2] || !write_all(streams[0], input))
    return bad_input(fmt::format("cannot write a temporary file: {}", std::strerror(errno)));
  std::rewind(streams[0].get());

  words.insert(words.begin(), {"git", "-C", folder});
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < 3; ++number)
    posix_spawn_file_actions_adddup2(&actions, fileno(streams[number].get()), number);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, "git", &actions, nullptr, argv.data(), environment_for_git().data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return bad_input(fmt::format("cannot run git: {}", std::strerror(failure)));

  int status = 0;
  const bool succeeded = waitpid(child, &status, 0) == child && status == 0;
  const File& answer = streams[succeeded ? 1 : 2];
  std::rewind(answer.get());
  std::string text = TRY(read_all(answer, "the output of git"));
  if (succeeded) return text;
  return bad_input(fmt::format("git says: {}", trim(text)));
}

// Takes one answer of `git cat-file --batch` off `answers`. Empty unless it is a file's content.
std::optional<std::string_view> take_blob(std::string_view& answers) {
  const std::string_view header = answers.substr(0, answers.find('\n'));
  answers.remove_prefix(std::min(answers.size(), header.size() + 1));
  const std::vector<std::string_view> words = split(header, ' ');
  const std::optional<size_t> size = parse_number<size_t>(words.back());
  if (!size) return std::nullopt;
  const std::string_view content = answers.substr(0, *size);
  answers.remove_prefix(std::min(answers.size(), *size + 1));
  return words.size() == 3 && words[1] == "blob" ? std::optional(content) : std::nullopt;
}

}  // namespace

Result<GitFiles> GitFiles::load(const DiskFiles& disk, const Path& folder,
                                const std::string& revision) {
  GitFiles files(disk, folder, revision);
  const Result<std::string> listing =
      run_git(folder, {"ls-tree", "-r", "-z", "--end-of-options", revision});
  if (!listing) return files.unreadable(listing.error().message);

  std::vector<Path> wanted;
  // Each is "MODE TYPE OBJECT<tab>PATH".
  for (const std::string_view entry : split(*listing, '\0')) {
    const size_t tab = entry.find('\t');
    const std::vector<std::string_view> words = split(entry.substr(0, tab), ' ');
    const std::string_view name = entry.substr(tab + 1);
    if (words.size() != 3 || words[1] != "blob") continue;
    const bool is_link = words[0] == "120000" && name.find('\n') == std::string_view::npos;
    files.blobs_[folder / name].request =
        is_link ? fmt::format("{}:./{}\n", revision, name) : fmt::format("{}\n", words[2]);
    if (project::type_of_file(name) || name == project::kManifestName)
      wanted.push_back(folder / name);
  }
  std::vector<std::string> contents = TRY(files.fetch(wanted));
  for (size_t at = 0; at < wanted.size(); ++at)
    files.blobs_[wanted[at]].content = std::move(contents[at]);
  return files;
}

Result<std::vector<std::string>> GitFiles::fetch(const std::vector<Path>& files) const {
  std::string requests;
  for (const Path& file : files) requests += blobs_.at(file).request;
  const Result<std::string> output =
      run_git(folder_, {"cat-file", "--batch", "--buffer", "--follow-symlinks"}, requests);
  if (!output) return unreadable(output.error().message);

  std::vector<std::string> contents;
  std::string_view answers = *output;
  for (const Path& file : files) {
    const std::optional<std::string_view> content = take_blob(answers);
    if (!content)
      return unreadable(
          fmt::format("the commit lacks the content of {}", project::path_below(folder_, file)));
    contents.emplace_back(*content);
  }
  return contents;
}

Error GitFiles::unreadable(std::string_view cause) const {
  return bad_input(fmt::format("cannot read {} at {}: {}\nIn a shallow clone, fetch it first.",
                               disk_.name_of(folder_), quote(revision_), cause));
}

bool GitFiles::covers(const Path& path) const {
  return path == folder_ || !project::path_below(folder_, path).empty();
}

bool GitFiles::has(const Path& file) const {
  return covers(file) ? blobs_.contains(file.native()) : disk_.has(file);
}

Result<std::string> GitFiles::read(const Path& file) const {
  if (!covers(file)) return disk_.read(file);
  const std::optional<std::string>& content = blobs_.at(file).content;
  if (content) return as_text(*content, name_of(file));
  return as_text(TRY(fetch({file})).front(), name_of(file));
}

Result<std::vector<Path>> GitFiles::list(const Path& folder, bool deep) const {
  if (!covers(folder)) return disk_.list(folder, deep);
  std::vector<Path> files;
  for (const auto& [name, blob] : blobs_) {
    const Path path = name;
    const std::string_view below = project::path_below(folder, path);
    const std::vector<std::string_view> parts = split(below, '/');
    if (!below.empty() && (deep || parts.size() == 1) &&
        std::ranges::none_of(parts, project::is_passed_over))
      files.push_back(path);
  }
  return files;
}

std::string GitFiles::name_of(const Path& file) const {
  return covers(file) ? revision_ + ":" + disk_.name_of(file) : disk_.name_of(file);
}

}  // namespace cadastre::cli
