#pragma once

#include <optional>
#include <string>

#include "cadastre/client.h"
#include "cli/command.h"

namespace cadastre::cli {

// --all, which brings soft-deleted versions into a list.
Option all_option();
Client::Deleted deleted_argument(const Arguments& arguments);

Option force_option();
// --permanent and --force.
Options deletion_options();

// Deletes one version of `subject`, or all of them, and prints which.
Result<ExitStatus> delete_versions(const Arguments& arguments, const std::string& subject,
                                   std::optional<int> version);

}  // namespace cadastre::cli
