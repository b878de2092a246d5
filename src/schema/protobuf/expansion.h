#pragma once

#include "cadastre/result.h"
#include "schema/allowance.h"
#include "schema/protobuf/model.h"

namespace cadastre::proto {

// Counts what resolving, printing and normalizing make of the members of a file whose definitions
// have their full names, and refuses a file that exceeds the allowance.
Result<void> check_expansion(File& file, Allowance& allowance);

}  // namespace cadastre::proto
