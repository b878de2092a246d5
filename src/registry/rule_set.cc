#include "registry/rule_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/try.h"
#include "registry/metadata.h"

namespace cadastre::registry {
namespace {

constexpr std::string_view kLists[] = {"migrationRules", "domainRules", "encodingRules"};
constexpr std::string_view kKinds[] = {"TRANSFORM", "CONDITION"};
constexpr std::string_view kRuleModes[] = {"WRITE",   "READ",      "WRITEREAD",
                                           "UPGRADE", "DOWNGRADE", "UPDOWN"};
constexpr std::string_view kPlaces[] = {"ALL", "CLIENT", "GATEWAY", "SERVER", "NONE"};

using Choices = std::span<const std::string_view>;

bool is_among(std::string_view value, Choices choices) {
  return std::ranges::find(choices, value) != choices.end();
}

std::string_view text_of(const Json& rule, std::string_view key) {
  const Json* value = rule.find(key);
  return value ? std::string_view(value->as_string()) : std::string_view();
}

std::span<const Json> rules_of(const Json& rule_set, std::string_view list) {
  return *array_member(rule_set, list);
}

Result<void> copy_text(const Json& from, std::string_view key, Json& to, Choices choices = {},
                       std::string_view fallback = {}) {
  std::string text = TRY(string_member(from, key)).value_or("");
  if (text.empty()) text = fallback;
  if (text.empty()) return {};
  if (!choices.empty() && !is_among(text, choices))
    return Error{ErrorCode::kInvalidRuleSet,
                 fmt::format("Invalid rule set: {} is {}; use one of {}.", quote(key), quote(text),
                             fmt::join(choices, ", "))};
  to.set(key, std::move(text));
  return {};
}

Result<Json> canonical_rule(const Json& given) {
  if (!given.is_object()) return wrong_kind("rule", "an object", given);
  Json rule = Json::Object();
  TRY(copy_text(given, "name", rule));
  TRY(copy_text(given, "doc", rule));
  TRY(copy_text(given, "kind", rule, kKinds, "TRANSFORM"));
  TRY(copy_text(given, "mode", rule, kRuleModes, "WRITEREAD"));
  TRY(copy_text(given, "type", rule));
  if (Json::Array tags = TRY(sorted_string_set(given.find("tags"), "tags")); !tags.empty())
    rule.set("tags", std::move(tags));
  if (Json::Object params = TRY(sorted_string_map(given, "params")); !params.empty())
    rule.set("params", std::move(params));
  TRY(copy_text(given, "expr", rule));
  TRY(copy_text(given, "onSuccess", rule));
  TRY(copy_text(given, "onFailure", rule));
  rule.set("disabled", TRY(bool_member(given, "disabled")).value_or(false));
  return rule;
}

bool is_rule_name(std::string_view name) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) || c == '_' || c >= 0x80; };
  const auto allowed = [&](unsigned char c) { return is_letter(c) || std::isdigit(c) || c == '-'; };
  return !name.empty() && name.size() <= 256 && is_letter(name[0]) &&
         std::ranges::all_of(name, allowed);
}

// Empty if the rule is sound.
std::string_view fault_of(const Json& rule, bool migration) {
  if (!is_rule_name(text_of(rule, "name")))
    return "needs a name of at most 256 letters, digits, '_' and '-' that starts with a letter or "
           "'_'";
  if (text_of(rule, "type").empty()) return "needs a type";
  const std::string_view mode = text_of(rule, "mode");
  if (migration != is_among(mode, Choices(kRuleModes).subspan(3)))
    return migration ? "needs the mode UPGRADE, DOWNGRADE or UPDOWN"
                     : "needs the mode WRITE, READ or WRITEREAD";
  const auto has_two = [&](std::string_view key) {
    return text_of(rule, key).find(',') != std::string_view::npos;
  };
  if (mode != "WRITEREAD" && mode != "UPDOWN" && (has_two("onSuccess") || has_two("onFailure")))
    return "has two actions in onSuccess or onFailure, which needs the mode WRITEREAD or UPDOWN";
  return {};
}

// The rules of `earlier` but those called `dropped`, and then those of `later`.
Json combine(const Json& earlier, const Json& later, const std::set<std::string_view>& dropped) {
  Json combined = Json::Object();
  for (const std::string_view list : kLists) {
    std::set<std::string_view> replaced = dropped;
    for (const Json& rule : rules_of(later, list)) replaced.insert(text_of(rule, "name"));
    Json::Array rules;
    for (const Json& rule : rules_of(earlier, list))
      if (!replaced.contains(text_of(rule, "name"))) rules.push_back(rule);
    for (const Json& rule : rules_of(later, list)) rules.push_back(rule);
    if (!rules.empty()) combined.set(list, std::move(rules));
  }
  for (const Json* place : {earlier.find("enableAt"), later.find("enableAt")})
    if (place) combined.set("enableAt", *place);
  return combined;
}

}  // namespace

Result<Json> canonical_rule_set(const Json* given) {
  if (!given || given->is_null()) return Json();
  if (!given->is_object()) return wrong_kind("ruleSet", "an object", *given);
  Json rule_set = Json::Object();
  for (const std::string_view list : kLists) {
    Json::Array rules;
    for (const Json& rule : TRY(array_member(*given, list)))
      rules.push_back(TRY(canonical_rule(rule)));
    if (!rules.empty()) rule_set.set(list, std::move(rules));
  }
  TRY(copy_text(*given, "enableAt", rule_set, kPlaces));
  return rule_set;
}

Result<Json> valid_rule_set(const Json* given) {
  Json rule_set = TRY(canonical_rule_set(given));
  std::set<std::string_view> names;
  for (const std::string_view list : kLists) {
    for (const Json& rule : rules_of(rule_set, list)) {
      const std::string_view name = text_of(rule, "name");
      std::string_view fault = fault_of(rule, list == kLists[0]);
      if (fault.empty() && !names.insert(name).second) fault = "has the name of an earlier rule";
      if (!fault.empty())
        return Error{
            ErrorCode::kInvalidRuleSet,
            fmt::format("Invalid rule set: the rule {} in {} {}.", quote(name), list, fault)};
    }
  }
  return rule_set;
}

Json merge_rule_sets(const Json& earlier, const Json& later) {
  return earlier.is_null() ? later : combine(earlier, later, {});
}

Json without_rules(const Json& rule_set, std::span<const std::string> names) {
  return rule_set.is_null() ? Json() : combine(rule_set, {}, {names.begin(), names.end()});
}

bool has_rule_of_type(const Json& rule_set, std::string_view type) {
  for (const std::string_view list : kLists)
    for (const Json& rule : rules_of(rule_set, list))
      if (text_of(rule, "type") == type) return true;
  return false;
}

void append_rule_set_bytes(const Json& rule_set, std::string& out) {
  if (rule_set.is_null()) return;
  out += '\x01';
  for (const std::string_view list : kLists) {
    for (const Json& rule : rules_of(rule_set, list)) {
      for (const Json::Member& part : rule.as_object()) append_strings(part.value, out);
      if (rule.find("disabled")->as_bool()) out += '\x01';
    }
  }
  out += text_of(rule_set, "enableAt");
}

}  // namespace cadastre::registry
