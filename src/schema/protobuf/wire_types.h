#pragma once

#include "schema/protobuf/model.h"

// What scalars and enums have in common on the wire.
namespace cadastre::proto {

// Whether the bytes of one read as the other.
bool same_encoding(const TypeName& a, const TypeName& b);

// Of two types with the same encoding: whether `reader` can hold every value of `writer` that is
// not negative.
bool holds(const TypeName& reader, const TypeName& writer);

}  // namespace cadastre::proto
