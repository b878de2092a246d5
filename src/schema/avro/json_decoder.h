#pragma once

#include <string>
#include <string_view>

#include "schema/avro/resolution.h"

namespace cadastre::avro {

// One whole value, in the JSON encoding of the reader's type.
Result<std::string> decode_json(const Resolution& resolution, std::string_view bytes);

// The same for the value in a Kafka message.
Result<std::string> decode_message(const Resolution& resolution, std::string_view bytes);

}  // namespace cadastre::avro
