#pragma once

#include <functional>
#include <string_view>

#include "registry/draft.h"

// A registry as a whole.
namespace cadastre::registry {

// Every change that it takes to make `catalog` from nothing, apart from the highest ids.
void for_each_entry(const Catalog& catalog, const std::function<void(Change)>& visit);

Result<void> decide_registry_creation(Draft& draft, std::string_view name);

// One that holds schemas needs `force`. Its highest ids stay, for a later registry of that name.
Result<void> decide_registry_deletion(Draft& draft, std::string_view name, bool force);

}  // namespace cadastre::registry
