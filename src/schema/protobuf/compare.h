#pragma once

#include <vector>

#include "cadastre/result.h"
#include "schema/finding.h"
#include "schema/protobuf/change.h"
#include "schema/protobuf/model.h"

namespace cadastre::proto {

struct Differences {
  Findings findings;
  std::vector<Evidence> evidence;  // One for each finding.
};

// Compares two linked files. It makes no examples.
Result<Differences> compare(const File& reader, const File& writer, const CompareOptions& options);

}  // namespace cadastre::proto
