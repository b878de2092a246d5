#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cadastre::cli {

// The hunks of a unified diff, a string a line, each starting with '@', ' ', '-' or '+'. Empty if
// the texts are the same.
std::vector<std::string> unified_diff(std::string_view before, std::string_view after);

}  // namespace cadastre::cli
