#pragma once

#include "cli/command.h"

namespace cadastre::cli {

// The whole tree, under "cadastre".
const Command& root_command();

// Each is defined in the file of its name.
Command serve_command();
Command completion_command();
// Hidden: what the completion scripts call.
Command complete_command();

}  // namespace cadastre::cli
