#pragma once

#include <string_view>

#include "cadastre/result.h"

namespace cadastre {

// `error` with "PLACE: " before its message.
Error at_place(std::string_view place, Error error);

// The first three digits of the code.
int http_status(ErrorCode code);

}  // namespace cadastre
