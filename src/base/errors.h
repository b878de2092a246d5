#pragma once

#include <string>
#include <string_view>

#include "cadastre/result.h"

namespace cadastre {

class Json;

// `error` with "PLACE: " before its message.
Error at_place(std::string_view place, Error error);

// The value's text for a message, cut if it is long.
std::string excerpt(const Json& value);

// The first three digits of the code.
int http_status(ErrorCode code);

}  // namespace cadastre
