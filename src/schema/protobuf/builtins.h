#pragma once

#include <span>
#include <string_view>

#include "schema/protobuf/model.h"

// The files that a schema may import without a reference. They come in three families, each built
// when it is first needed. Safe to call from any thread.
namespace cadastre::proto {

// Builds nothing.
bool is_builtin_path(std::string_view path);

// Null if `path` is not built in.
const Reference* builtin_file(std::string_view path);

// The family whose package `full_name` is in; empty if there is none.
std::span<const Reference> builtin_files_defining(std::string_view full_name);

}  // namespace cadastre::proto
