#pragma once

#include <string_view>

#include "cadastre/result.h"

namespace cadastre::api {

inline constexpr std::string_view kRegistryJson = "application/vnd.schemaregistry.v1+json";

// The type to answer in, given a request's Accept header. Static storage.
Result<std::string_view> negotiate_media_type(std::string_view accept);

// Refuses a body that is not declared as JSON, as bytes, or not at all.
Result<void> check_body_type(std::string_view content_type);

}  // namespace cadastre::api
