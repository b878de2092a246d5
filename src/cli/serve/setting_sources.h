#pragma once

#include <string>

#include "cli/command.h"

// Settings from elsewhere than the command line.
namespace cadastre::cli {

// Offers the file's values for the options that have none yet. An unknown key is an error.
Result<void> offer_toml_file(const std::string& path, const Options& options, Arguments& arguments);

// Refuses a CADASTRE_* variable that is no setting but is close to one. Others pass: the client
// commands have their own, and Kubernetes makes some for a service of that name.
Result<void> refuse_misspelt_variables(const Options& options);

}  // namespace cadastre::cli
