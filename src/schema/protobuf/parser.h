#pragma once

#include <memory>
#include <string_view>

#include "cadastre/result.h"
#include "schema/protobuf/model.h"

namespace cadastre::proto {

// The grammar alone: the result is not linked. It takes more than protoc does, because registries
// hold such files.
Result<std::unique_ptr<File>> parse_file(std::string_view text, int max_depth,
                                         size_t most_tokens = SIZE_MAX);

}  // namespace cadastre::proto
