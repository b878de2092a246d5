#pragma once

#include <string>
#include <vector>

#include "cadastre/client.h"
#include "cli/command.h"
#include "cli/transfer/snapshot.h"

namespace cadastre::cli {

struct Export {
  std::string lines;
  Snapshot snapshot;
};

// Fails unless the server's answer is a whole export.
Result<Export> fetch_export(const Client& client);

// Fails if the registry cannot be reached, or takes no imports from this caller.
Result<void> check_can_restore(const Client& client);

// --dry-run, --chunk-bytes and --output.
Options restore_options();

// Checks all of `snapshot` against the registry, adds it, verifies it against a fresh export and
// prints the outcome with `warnings`. A conflict is kDifferent.
Result<ExitStatus> restore(const Client& client, const Arguments& arguments,
                           const Snapshot& snapshot, const std::vector<std::string>& warnings = {});

}  // namespace cadastre::cli
