#pragma once

#include <span>
#include <vector>

#include "cadastre/result.h"
#include "schema/protobuf/model.h"
#include "schema/schema.h"

// The docs and tags in `confluent.*_meta` options. Each function takes a linked file. Paths are
// dotted and leave out the package.
namespace cadastre::proto {

std::vector<OutlineEntry> outline_of(const File& file);

// A path may also have a leading dot, the package, or the name of a field's oneof.
Result<void> edit_tags(File& file, std::span<const TaggedEntity> add,
                       std::span<const TaggedEntity> remove);

}  // namespace cadastre::proto
