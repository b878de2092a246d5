#pragma once

#include <span>
#include <string_view>

#include "cadastre/result.h"
#include "schema/format.h"
#include "schema/protobuf/model.h"
#include "schema/protobuf/symbols.h"

namespace cadastre::proto {

// The checks that `strictness` adds to the grammar, on a file parsed from `source` and linked.
Result<void> validate(const File& file, std::span<const Unresolved> unresolved,
                      std::string_view source, Strictness strictness);

}  // namespace cadastre::proto
