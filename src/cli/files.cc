#include "cli/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/errors.h"
#include "base/text.h"
#include "base/try.h"
#include "cli/command.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

Error cannot(std::string_view verb, std::string_view name) {
  return bad_input(fmt::format("cannot {} {}: {}", verb, name, std::strerror(errno)));
}

}  // namespace

bool write_all(const File& file, std::string_view content) {
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
}

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

Result<std::string> read_all(const File& file, std::string_view name) {
  if (!file) return cannot("read", name);
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get()))
    bytes.append(buffer.data(), count);
  if (std::ferror(file.get())) return cannot("read", name);
  return bytes;
}

Result<std::string> as_text(std::string bytes, const std::string& name) {
  if (!is_utf8(bytes) || bytes.find('\0') != std::string::npos)
    return bad_input(name + " is not UTF-8 text. Save it in that encoding.");
  bytes.erase(0, bytes.size() - without_byte_order_mark(bytes).size());
  // Other registries end a `//` comment only at a line feed, so with carriage returns alone for
  // line ends the first would run to the end.
  if (bytes.find('\n') == std::string::npos) std::ranges::replace(bytes, '\r', '\n');
  return bytes;
}

Result<std::string> read_bytes(const std::string& path) {
  const std::string name = input_name(path);
  return read_all(
      File(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb")), name);
}

Result<std::string> read_text(const std::string& path) {
  return as_text(TRY(read_bytes(path)), input_name(path));
}

Result<Json> read_json(const std::string& path) {
  Result<Json> json = parse_json(TRY(read_text(path)));
  if (!json) return at_place(input_name(path), json.error());
  return json;
}

Result<void> replace_file(const std::string& path, std::string_view content) {
  if (path == "-") {
    print(content);
    return flush_output();
  }
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {  // A pipe or a device must stay what it is.
    if (write_all(File(std::fopen(path.c_str(), "wb")), content)) return {};
    return cannot("write", path);
  }
  std::string draft = path + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return cannot("write", path);
  const File file(fdopen(descriptor, "wb"));
  if (write_all(file, content) && fsync(descriptor) == 0 &&
      std::rename(draft.c_str(), path.c_str()) == 0)
    return {};
  Error error = cannot("write", path);
  std::remove(draft.c_str());
  return error;
}

}  // namespace cadastre::cli
