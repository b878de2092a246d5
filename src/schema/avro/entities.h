#pragma once

#include "schema/avro/model.h"
#include "schema/avro/printer.h"
#include "schema/schema.h"

// The records, enums and fields that a text defines, and their inline tags.
namespace cadastre::avro {

std::vector<OutlineEntry> outline_of(const Document& document);

// The props of each entity named, after `add` and then `remove`. A path starts with a record's full
// name, or with its short name; the first record of that name is meant.
Result<PropsByOwner> retagged(const Document& document, std::span<const TaggedEntity> add,
                              std::span<const TaggedEntity> remove);

}  // namespace cadastre::avro
