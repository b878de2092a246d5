#pragma once

#include <string>
#include <vector>

#include "cadastre/client.h"
#include "cli/transfer/snapshot.h"

namespace cadastre::cli {

struct SourceCopy {
  Snapshot snapshot;
  // What the copy lacks, or holds in another way than the source does.
  std::vector<std::string> warnings;
};

// Reads all that Confluent's REST API shows of a registry, with GET requests only. Progress goes
// to standard error.
Result<SourceCopy> read_source_registry(const Client& source);

}  // namespace cadastre::cli
