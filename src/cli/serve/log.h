#pragma once

#include <string>

namespace cadastre::cli {

// Sends the server's log to standard error, one line a message, as "text" or "json".
void start_log(const std::string& format, const std::string& level);

}  // namespace cadastre::cli
