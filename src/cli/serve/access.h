#pragma once

#include "cli/serve/settings.h"

namespace cadastre::cli {

// Checks the settings for authentication against each other, and reads the files that they name.
Result<void> complete_access_settings(ServeSettings& settings, bool loopback_only);

}  // namespace cadastre::cli
