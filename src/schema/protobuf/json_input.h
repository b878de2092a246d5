#pragma once

#include "base/json.h"
#include "cadastre/result.h"

namespace google::protobuf {
class Descriptor;
}

namespace cadastre::proto {

// libprotobuf's JSON parser rounds numbers, flattens arrays and skips nulls. This respells the
// numbers of `record` so that they stay exact, and refuses the shapes that it would mangle, naming
// the field. Other faults are left for libprotobuf to find.
Result<void> prepare_json_input(Json& record, const google::protobuf::Descriptor& type);

}  // namespace cadastre::proto
