#pragma once

#include <string>

#include "schema/finding.h"
#include "schema/protobuf/model.h"

namespace cadastre::proto {

struct Rule;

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

// One difference, as a rule's texts need it.
struct Change {
  std::string path;
  int line = 0;
  std::string name;
  std::string read;
  std::string written;
  Evidence evidence;
};

Finding finding_of(const Rule& rule, const Change& change, const CompareOptions& options);

}  // namespace cadastre::proto
