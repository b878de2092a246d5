#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/call.h"

namespace cadastre::api {

// The contexts of a registry in which the caller has a grant.
std::vector<std::string> visible_contexts(const Call& call, std::string_view registry,
                                          const Catalog& catalog);

}  // namespace cadastre::api
