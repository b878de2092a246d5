#pragma once

#include <string>

#include "schema/json/pattern.h"

namespace cadastre::json_schema {

// A short string that probably matches: lookarounds and backreferences are ignored. `variant`
// picks among alternatives and characters, and `extra` asks for that many optional repetitions.
std::string sample_of(const Pattern& pattern, size_t variant, size_t extra);

}  // namespace cadastre::json_schema
