#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/call.h"

// What /registries and Google's paths share.
namespace cadastre::api {

// Those in which the caller has a grant.
std::vector<std::string> visible_registries(const Call& call);

// Answers with `answer` once the registry exists.
Result<void> create_registry(Call& call, const std::string& name, const Json& answer);
Result<void> delete_registry(Call& call);

}  // namespace cadastre::api
