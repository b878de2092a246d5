#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/protobuf/model.h"

namespace cadastre::proto {

// A field's `default` and `json_name`: written like options, but not part of FieldOptions.
bool is_pseudo_option(const Option& option);
// The last option of this name, or null.
const Value* find_option(const Options& options, std::string_view name);

// An option as one assignment: `(a).b.(c) = 1` sets `a` to `{ b: { [c]: 1 } }`.
struct Assignment {
  std::string_view name;  // Points into the option; without parentheses.
  bool custom = false;
  Value value;
};
Assignment assignment_of(const Option& option);

// Leaves one member for each key of a message value; the values of a repeated key become a list.
void gather_members(Value& message);

// The items of a list, or else the value itself.
std::span<const Value> items_of(const Value& value);

// A number in any .proto spelling, exactly, with no exponent and no needless zeros. Empty for a
// word that is no number, or whose exponent is beyond any double.
std::optional<std::string> plain_decimal(std::string_view word);

}  // namespace cadastre::proto
