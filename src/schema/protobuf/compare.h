#pragma once

#include <vector>

#include "cadastre/result.h"
#include "schema/finding.h"
#include "schema/protobuf/model.h"

namespace cadastre::proto {

// Where a record could show a difference.
struct Evidence {
  // Two messages, or two enums. Null if no record can show it.
  const Definition* reader = nullptr;
  const Definition* writer = nullptr;
  // Of messages: the writer's field to set, if it has one, and the reader's that should get the
  // value, if it has one. `rival` is set as well, and has the same number on both sides.
  const Field* written = nullptr;
  const Field* read = nullptr;
  const Field* rival = nullptr;
  // Of enums: the writer's value.
  const EnumValue* value = nullptr;
};

struct Differences {
  Findings findings;
  std::vector<Evidence> evidence;  // One for each finding.
};

// Compares two linked files. It makes no examples.
Result<Differences> compare(const File& reader, const File& writer, const CompareOptions& options);

}  // namespace cadastre::proto
