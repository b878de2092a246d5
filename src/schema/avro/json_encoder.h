#pragma once

#include <string>

#include "schema/avro/model.h"

namespace cadastre::avro {

// The bytes of a value in Avro's JSON encoding. A field that is left out takes its default.
Result<std::string> encode_json(const Type& type, const Json& value);

// The bytes of a field's default, which it must have.
Result<std::string> encode_default(const Field& field);

}  // namespace cadastre::avro
