#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/owned.h"
#include "cadastre/result.h"

namespace cadastre::cli {

using File = Owned<std::FILE, std::fclose>;

// These two fail for a file that could not be opened, too.
bool write_all(const File& file, std::string_view content);
Result<std::string> read_all(const File& file, std::string_view name);
// Fails unless `bytes` are UTF-8, and drops a byte order mark.
Result<std::string> as_text(std::string bytes, const std::string& name);

// In all of these the path "-" means standard input or output, and errors name the file.

std::string input_name(const std::string& path);
Result<std::string> read_bytes(const std::string& path);
// UTF-8, given back without a byte order mark.
Result<std::string> read_text(const std::string& path);
Result<Json> read_json(const std::string& path);

// After a failure or a crash, a regular file has either its old content or all of the new.
Result<void> replace_file(const std::string& path, std::string_view content);

}  // namespace cadastre::cli
