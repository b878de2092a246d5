#pragma once

#include <string>
#include <string_view>

#include "registry/match.h"

namespace cadastre::registry {

// For a lookup that missed: which version of the subject is nearest and how it differs, as text to
// follow "Schema not found". Empty if the subject has no version.
std::string describe_nearest(const Catalog& catalog, Analyzer& analyzer, std::string_view subject,
                             const Sought& sought);

}  // namespace cadastre::registry
