#pragma once

#include <string>
#include <string_view>

#include "schema/avro/resolution.h"

namespace cadastre::avro {

// One whole value, in the JSON encoding of the reader's type.
Result<std::string> decode_json(const Resolution& resolution, std::string_view bytes);

// The same for a Kafka message, where top-level `bytes` has no length before it.
Result<std::string> decode_message(const Resolution& resolution, std::string_view bytes);

// `bytes` with the length that a Kafka message leaves out.
std::string with_length(std::string_view bytes);

}  // namespace cadastre::avro
