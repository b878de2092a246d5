#pragma once

#include <string>

#include "cadastre/result.h"

namespace cadastre {

// Where other nodes reach this one: `advertised` if it is given and sound, else `listening`, with
// the host's name in place of an address that stands for all.
Result<std::string> url_for_peers(const std::string& advertised, std::string listening);

}  // namespace cadastre
