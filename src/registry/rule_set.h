#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/json.h"
#include "cadastre/result.h"

// A rule set is held as JSON in canonical form: known members only, in a fixed order, with defaults
// written out. Null is no rule set. The rules run in clients.
namespace cadastre::registry {

// `rule_set` may be absent.
Result<Json> canonical_rule_set(const Json* rule_set);
// The canonical form, for a rule set from a request: kInvalidRuleSet unless it is fit for use.
Result<Json> valid_rule_set(const Json* rule_set);

// In each list, the rules of `later` replace those of the same name and go last.
Json merge_rule_sets(const Json& earlier, const Json& later);
Json without_rules(const Json& rule_set, std::span<const std::string> names);

bool has_rule_of_type(const Json& rule_set, std::string_view type);

// Appends what the rule set adds to a GUID.
void append_rule_set_bytes(const Json& rule_set, std::string& out);

}  // namespace cadastre::registry
