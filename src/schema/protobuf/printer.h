#pragma once

#include <string>

#include "schema/protobuf/model.h"

namespace cadastre::proto {

// The text that a registry stores. GUIDs are hashes of it, so every byte counts. It uses nothing
// that link() sets.
std::string print_file(const File& file);

}  // namespace cadastre::proto
