#pragma once

#include "schema/avro/model.h"

namespace cadastre::avro {

// Whether two definitions of one name may stand together: equal but for docs and aliases. The named
// types that they use count by name only.
bool same_definition(const Type& a, const Type& b);

// Equal in everything but the order of props and aliases, and where each type is defined.
bool equivalent(const Type& a, const Type& b);

bool same_props(const Annotated& a, const Annotated& b);
bool same_aliases(const Annotated& a, const Annotated& b);

}  // namespace cadastre::avro
