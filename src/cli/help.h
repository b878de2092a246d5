#pragma once

#include <string>
#include <string_view>

#include "cli/command.h"

namespace cadastre::cli {

// `path` is the command's full name, such as "cadastre schema create".
std::string usage_of(const Command& command, std::string_view path);
std::string help_of(const Command& command, std::string_view path);

// "-o, --output FORMAT".
std::string spelling_of(const Option& option);
// The option's help, then its choices, default and variable.
std::string explanation_of(const Option& option);

}  // namespace cadastre::cli
