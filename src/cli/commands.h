#pragma once

#include "cli/command.h"

namespace cadastre::cli {

// The whole tree, under "cadastre".
const Command& root_command();

Command serve_command();
Command key_command();
Command grant_command();
Command registry_command();
Command context_command();
Command subject_command();
Command schema_command();
Command schema_diff_command();
Command search_command();
Command compatibility_command();
Command check_command();
Command plan_command();
Command apply_command();
Command config_command();
Command mode_command();
Command encode_command();
Command decode_command();
Command produce_command();
Command consume_command();
Command export_command();
Command import_command();
Command migrate_command();
Command completion_command();
// Hidden: what the completion scripts call.
Command complete_command();
// Hidden: what the build makes the man page with.
Command manual_command();

}  // namespace cadastre::cli
