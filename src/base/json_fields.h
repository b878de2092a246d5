#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "cadastre/result.h"

// Typed members of a request or a record. Null counts as absent; a member of the wrong kind is
// kBadInput and is named. Scalars convert as Jackson converts them: "1" is 1, and 1 is "1".
namespace cadastre {

// Null if the member is absent or null.
const Json* member(const Json& object, std::string_view key);

Result<std::string> scalar_text(const Json& value, std::string_view name);

Result<std::optional<std::string>> string_member(const Json& object, std::string_view key);
Result<std::optional<int>> int_member(const Json& object, std::string_view key);
Result<std::optional<bool>> bool_member(const Json& object, std::string_view key);

// These give nothing for an absent member.
Result<std::span<const Json>> array_member(const Json& object, std::string_view key);
Result<std::span<const Json::Member>> object_member(const Json& object, std::string_view key);
Result<std::vector<std::string>> strings_member(const Json& object, std::string_view key);

// Converts nothing and never fails: a member of another kind reads as empty.
std::string string_or_empty(const Json& object, std::string_view key);

Error wrong_kind(std::string_view name, std::string_view expected, const Json& found);

}  // namespace cadastre
