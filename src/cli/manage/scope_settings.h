#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "cli/command.h"

namespace cadastre::cli {

// Config and mode belong to a scope: the subject in the argument "subject", or without one the
// context, or the top level. A `route` is "/config" or "/mode".

// --subject, for commands in which it is optional.
Options scope_options();

// Prints what is in effect under `route`, inherited or not.
Result<ExitStatus> describe_setting(const Arguments& arguments, std::string_view route);
// Makes the scope inherit again.
Result<ExitStatus> delete_setting(const Arguments& arguments, std::string_view route);

// Takes either members of `config`, which is an object, or a `mode`.
Result<ExitStatus> update_settings(const Arguments& arguments, Json config,
                                   const std::string& mode);

// The choices of an option that takes a compatibility level.
std::vector<std::string> level_names();

// --compatibility and the other fields of a config.
Options config_options();
// The body of a config update: an object, empty if none of those options was given.
Result<Json> config_changes(const Arguments& arguments);

// Called "mode", for use as an option or a positional.
Option mode_option();
// --force, as it applies to modes.
Option force_import_option();

}  // namespace cadastre::cli
