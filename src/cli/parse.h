#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace cadastre::cli {

// Reads the words after a command's name, and then the environment for what they leave out.
Result<Arguments> parse_arguments(const Command& command, const std::vector<std::string>& words);

}  // namespace cadastre::cli
