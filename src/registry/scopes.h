#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "registry/draft.h"

// The config and the mode of a scope; names.h says what a scope is.
namespace cadastre::registry {

// With the level filled in. Unless `inherited`, a subject or context needs a record of its own.
Result<Config> config_of(const Catalog& catalog, std::string_view scope, bool inherited);
Result<Mode> mode_of(const Catalog& catalog, std::string_view scope, bool inherited);

// Gives the record as it is stored.
Result<Config> decide_config_update(Draft& draft, const std::string& scope, const Json& update);
// Gives what config_of gave before.
Result<Config> decide_config_deletion(Draft& draft, const std::string& scope);

// No mode removes the record. IMPORT needs `force` where live versions are in scope.
Result<void> decide_mode_update(Draft& draft, const std::string& scope, std::optional<Mode> mode,
                                bool force);
// Gives what mode_of gave before. `recursive` takes the modes of a context's subjects too.
Result<std::optional<Mode>> decide_mode_deletion(Draft& draft, const std::string& scope,
                                                 bool recursive);

}  // namespace cadastre::registry
