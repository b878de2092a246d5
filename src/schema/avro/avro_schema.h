#pragma once

#include "schema/avro/model.h"
#include "schema/schema.h"

namespace cadastre::avro {

// The top-level type of an Avro schema, valid while the schema lives. Any other schema is an error.
Result<const Type*> root_of(const SchemaPtr& schema);

}  // namespace cadastre::avro
