#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "cadastre/result.h"

// A version's metadata is held as JSON in canonical form: known members only, sorted, with empty
// ones left out. Null is no metadata.
namespace cadastre::registry {

// The property that records which version a compare-and-set registration made.
inline constexpr std::string_view kVersionProperty = "confluent:version";

// `metadata` may be absent.
Result<Json> canonical_metadata(const Json* metadata);

// Tags and properties merge by key, `later` winning; sensitive names are joined.
Json merge_metadata(const Json& earlier, const Json& later);

std::optional<std::string_view> metadata_property(const Json& metadata, std::string_view name);
Json with_property(const Json& metadata, std::string_view name, std::string_view value);
// Null if nothing else is left.
Json without_property(const Json& metadata, std::string_view name);

// Appends what the metadata adds to a GUID.
void append_metadata_bytes(const Json& metadata, std::string& out);

// Building blocks of the canonical form, which rule sets share. Each is empty for an absent member.
Result<Json::Array> sorted_string_set(const Json* strings, std::string_view name);
Result<Json::Object> sorted_string_map(const Json& object, std::string_view key);
// Appends every key and string within `value`, in order, without separators.
void append_strings(const Json& value, std::string& out);

}  // namespace cadastre::registry
