#pragma once

#include "base/deadline.h"
#include "schema/protobuf/compare.h"
#include "schema/protobuf/protobuf_schema.h"

namespace cadastre::proto {

// Gives each breaking finding a record that libprotobuf wrote with `writer` and failed on or
// misread with `reader`, or else the reason that it has none.
void add_examples(const ProtobufSchema& reader, const ProtobufSchema& writer, Deadline deadline,
                  Differences& differences);

}  // namespace cadastre::proto
