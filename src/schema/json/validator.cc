#include "schema/json/validator.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "schema/json/document.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;

constexpr int kDeepestRecursion = 2000;
// Small documents are quicker without a memo; unions of recursive schemas need one.
constexpr int64_t kStepsBeforeMemo = 4096;
constexpr size_t kBytesPerStep = 32;

// Which members or items of a value some schema has looked at, for `unevaluatedProperties` and
// `unevaluatedItems`. Null where nobody asks.
using Evaluated = std::vector<bool>;

size_t entry_count(const Json& value) {
  return value.is_object()  ? value.as_object().size()
         : value.is_array() ? value.as_array().size()
                            : 0;
}

size_t character_count(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

// Appends the JSON pointer of `target` within `value`.
bool find_pointer(const Json& value, const Json* target, std::string& pointer) {
  if (&value == target) return true;
  for (size_t i = 0; i < entry_count(value); ++i) {
    const size_t length = pointer.size();
    pointer += '/';
    if (value.is_array()) {
      pointer += std::to_string(i);
    } else {
      for (const char c : value.as_object()[i].key)
        pointer += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
    }
    if (find_pointer(value.is_array() ? value.as_array()[i] : value.as_object()[i].value, target,
                     pointer))
      return true;
    pointer.resize(length);
  }
  return false;
}

// One document against one schema.
class Run {
 public:
  struct Failure {
    const Json* value = nullptr;
    Keyword keyword = kNone;
    std::string cause;
  };

  Run(Validator& validator, bool explaining) : validator_(validator), explaining_(explaining) {}

  bool undecided() const { return undecided_; }
  const Failure& failure() const { return failure_; }

  bool valid(const Node& node, const Json& value, Evaluated* evaluated = nullptr) {
    if (undecided_) return false;
    if (!validator_.spend(1)) return give_up(value, kNone, "checking it takes too many steps");
    if (depth_ >= kDeepestRecursion)
      return give_up(value, kRef, "the references go too deep, or round in a circle");
    ++steps_taken_;
    ++depth_;
    const bool enters = node.resource && !node.resource->dynamic_anchors.empty() &&
                        std::ranges::find(scope_, node.resource) == scope_.end();
    if (enters) scope_.push_back(node.resource);
    const bool result = valid_with_unevaluated(node, value, evaluated);
    if (enters) scope_.pop_back();
    --depth_;
    return result;
  }

  bool valid_own(const Node& node, const Json& value, Evaluated* evaluated) {
    if (node.never) return fail(value, kNone, [] { return "the schema allows no value"; });
    if (node.types != kAnyType && (node.types & type_of(value)) == 0)
      return fail(value, kType, [&] {
        return fmt::format("expected {}, but found {}", describe_types(node.types), excerpt(value));
      });
    return valid_member(kEnum, node, node.enumeration, value) &&
           valid_member(kConst, node, node.constant, value) && valid_bounds(node, value) &&
           (!value.is_string() || valid_pattern(node, value)) &&
           (!value.is_array() || valid_array(node, value, evaluated)) &&
           (!value.is_object() || valid_object(node, value, evaluated));
  }

 private:
  bool fail(const Json& value, Keyword keyword, const auto& cause) {
    if (explaining_ && !undecided_) failure_ = {&value, keyword, cause()};
    return false;
  }

  bool give_up(const Json& value, Keyword keyword, std::string cause) {
    if (!undecided_) failure_ = {&value, keyword, std::move(cause)};
    undecided_ = true;
    return false;
  }

  // For a schema whose failure is not the document's.
  bool probe(const Node& node, const Json& value, Evaluated* evaluated = nullptr) {
    const bool explaining = std::exchange(explaining_, false);
    Evaluated seen(evaluated ? evaluated->size() : 0);
    const bool result = valid(node, value, evaluated ? &seen : nullptr);
    explaining_ = explaining;
    for (size_t i = 0; result && i < seen.size(); ++i)
      if (seen[i]) (*evaluated)[i] = true;
    return result;
  }

  // For the schema of a member or an item, where `false` is worth naming the keyword for.
  bool valid_entry(Keyword keyword, const Node& node, const Json& value) {
    if (!node.never) return valid(node, value);
    return fail(value, keyword, [] { return "the schema allows nothing here; remove it"; });
  }

  bool valid_with_unevaluated(const Node& node, const Json& value, Evaluated* evaluated) {
    const Node* rest = value.is_object()  ? node.unevaluated_properties
                       : value.is_array() ? node.unevaluated_items
                                          : nullptr;
    if (!rest) return valid_keywords(node, value, evaluated);
    Evaluated seen(entry_count(value));
    if (!valid_keywords(node, value, &seen)) return false;
    for (size_t i = 0; i < seen.size(); ++i) {
      if (seen[i]) continue;
      if (value.is_array()
              ? !valid_entry(kUnevaluatedItems, *rest, value.as_array()[i])
              : !valid_entry(kUnevaluatedProperties, *rest, value.as_object()[i].value))
        return false;
    }
    if (evaluated) evaluated->assign(seen.size(), true);
    return true;
  }

  bool valid_keywords(const Node& node, const Json& value, Evaluated* evaluated) {
    return valid_own(node, value, evaluated) && valid_dependents(node, value, evaluated) &&
           valid_references(node, value, evaluated) && valid_combinations(node, value, evaluated);
  }

  bool valid_dependents(const Node& node, const Json& value, Evaluated* evaluated) {
    if (node.dependent_schemas.empty() || !value.is_object()) return true;
    return std::ranges::all_of(value.as_object(), [&](const Json::Member& member) {
      const Node* schema = node.dependent_schemas.find(member.key);
      return !schema || valid(*schema, value, evaluated);
    });
  }

  bool valid_member(Keyword keyword, const Node& node, const ValueSet* set, const Json& value) {
    return !set || set->contains(value) || fail(value, keyword, [&] {
      const Json* allowed = node.written(keyword);
      return fmt::format("expected {}{}, but found {}", keyword == kEnum ? "one of " : "",
                         allowed ? excerpt(*allowed) : "", excerpt(value));
    });
  }

  bool within(const Bound& bound, const Decimal& measure, const Json& value, const char* what) {
    return bound.admits(measure) || fail(value, bound.keyword, [&] {
             const char* relation = bound.keyword == kMultipleOf ? "a multiple of"
                                    : bound.is_exclusive() ? (bound.is_upper() ? "below" : "above")
                                    : bound.is_upper()     ? "at most"
                                                           : "at least";
             return fmt::format("{} must be {} {}, but is {}", what, relation, bound.value.text(),
                                excerpt(Json::Number{measure.text()}));
           });
  }

  bool valid_bounds(const Node& node, const Json& value) {
    return std::ranges::all_of(node.bounds, [&](const Bound& bound) {
      switch (bound.keyword) {
        case kMaxLength:
        case kMinLength:
          return !value.is_string() ||
                 within(bound, Decimal(character_count(value.as_string())), value, "the length");
        case kMaxItems:
        case kMinItems:
          return !value.is_array() ||
                 within(bound, Decimal(entry_count(value)), value, "the number of items");
        case kMaxProperties:
        case kMinProperties:
          return !value.is_object() ||
                 within(bound, Decimal(entry_count(value)), value, "the number of properties");
        case kMaxContains:
        case kMinContains:
          return true;
        default:
          return !value.is_number() ||
                 within(bound, Decimal(value.as_digits()), value, "the number");
      }
    });
  }

  bool matches(const Pattern& pattern, std::string_view text, const Json& value) {
    validator_.spend(1 + text.size() / kBytesPerStep);
    if (undecided_) return false;
    if (const std::optional<bool> found = pattern.search(text)) return *found;
    validator_.spend(Pattern::kMatchSteps / kBytesPerStep);
    return give_up(value, kPattern,
                   fmt::format("{} cannot be checked: {}", excerpt(pattern.text()),
                               pattern.fault().empty() ? "it backtracks too much; simplify it"
                                                       : pattern.fault()));
  }

  bool valid_pattern(const Node& node, const Json& value) {
    return !node.pattern || matches(*node.pattern, value.as_string(), value) ||
           fail(value, kPattern, [&] {
             return fmt::format("{} does not match {}", excerpt(value),
                                excerpt(node.pattern->text()));
           });
  }

  bool valid_array(const Node& node, const Json& value, Evaluated* evaluated) {
    const Json::Array& items = value.as_array();
    for (size_t i = 0; i < items.size(); ++i) {
      const Node* schema = node.for_item(i);
      if (!schema) break;
      if (!valid_entry(kItems, *schema, items[i])) return false;
      if (evaluated) (*evaluated)[i] = true;
    }
    return (!node.contains || valid_contains(node, value, evaluated)) &&
           (!node.unique_items || valid_unique(items));
  }

  bool valid_contains(const Node& node, const Json& value, Evaluated* evaluated) {
    const bool evaluates =
        evaluated && node.resource && node.resource->document->draft == Draft::k2020;
    size_t count = 0;
    for (size_t i = 0; i < value.as_array().size(); ++i) {
      if (!probe(*node.contains, value.as_array()[i])) continue;
      ++count;
      if (evaluates) (*evaluated)[i] = true;
    }
    if (count == 0 && !node.bound(kMinContains))
      return fail(value, kContains, [] { return "no item fits its schema"; });
    return std::ranges::all_of(node.bounds, [&](const Bound& bound) {
      return (bound.keyword != kMaxContains && bound.keyword != kMinContains) ||
             within(bound, Decimal(count), value, "the number of items that fit");
    });
  }

  bool valid_unique(const Json::Array& items) {
    validator_.spend(items.size());
    std::unordered_set<std::string> seen;
    for (const Json& item : items)
      if (!seen.insert(canonical_text(item)).second)
        return fail(item, kUniqueItems, [&] { return excerpt(item) + " repeats an earlier item"; });
    return true;
  }

  bool valid_object(const Node& node, const Json& value, Evaluated* evaluated) {
    if ((node.keywords >> static_cast<int>(kProperties)) == 0) return true;
    if (!valid_required(kRequired, node, value)) return false;
    const Json::Object& members = value.as_object();
    for (size_t i = 0; i < members.size(); ++i) {
      const std::string& name = members[i].key;
      if (!valid_property(node, members[i], evaluated, i)) return false;
      if (node.property_names && !valid_name(*node.property_names, members[i])) return false;
      const Node* needs = node.dependent_required.find(name);
      if (needs && !valid_required(kDependencies, *needs, value)) return false;
    }
    return true;
  }

  bool valid_property(const Node& node, const Json::Member& member, Evaluated* evaluated,
                      size_t index) {
    bool result = true;
    node.for_property(
        member.key,
        [&](Keyword keyword, const Node& schema) {
          result = result && valid_entry(keyword, schema, member.value);
          if (evaluated) (*evaluated)[index] = true;
        },
        [&](const Pattern& pattern) { return matches(pattern, member.key, member.value); });
    return result;
  }

  bool valid_name(const Node& schema, const Json::Member& member) {
    // The memo goes by address, and the name's is about to be used again.
    const bool remembering = std::exchange(remembering_, false);
    const bool result = probe(schema, Json(member.key));
    remembering_ = remembering;
    if (undecided_) failure_.value = &member.value;
    return result || fail(member.value, kPropertyNames, [] { return "this name is not allowed"; });
  }

  bool valid_required(Keyword keyword, const Node& node, const Json& value) {
    if (node.required.empty()) return true;
    const Json::Object& members = value.as_object();
    validator_.spend(members.size() / 4);
    const auto is_required = [&](const Json::Member& m) { return node.is_required(m.key); };
    if (std::ranges::count_if(members, is_required) == std::ssize(node.required)) return true;
    return fail(value, keyword, [&] {
      std::unordered_set<std::string_view> present;
      for (const Json::Member& member : members) present.insert(member.key);
      const auto missing = std::ranges::find_if(
          node.required, [&](std::string_view name) { return !present.contains(name); });
      return fmt::format("the property {} is missing", excerpt(*missing));
    });
  }

  bool valid_references(const Node& node, const Json& value, Evaluated* evaluated) {
    if (!node.missing_ref.empty())
      return give_up(value, kRef, fmt::format("{} is not available", quote(node.missing_ref)));
    if (node.ref && !valid_target(*node.ref, value, evaluated)) return false;
    return !node.dynamic_ref || valid_target(dynamic_target(node), value, evaluated);
  }

  const Node& dynamic_target(const Node& node) const {
    if (node.dynamic_anchor)
      for (const Resource* resource : scope_)
        if (const auto found = resource->dynamic_anchors.find(*node.dynamic_anchor);
            found != resource->dynamic_anchors.end())
          return *found->second.second;
    return *node.dynamic_ref;
  }

  bool valid_target(const Node& target, const Json& value, Evaluated* evaluated) {
    // A chain of plain references costs steps but no stack.
    const Node* node = &target;
    for (size_t hops = 0;
         node->ref && node->only_ref() && node->resource->dynamic_anchors.empty() &&
         hops <= node->resource->document->nodes.size() && validator_.spend(1);
         ++hops)
      node = node->ref;
    // Within the scope of a dynamic anchor, the answer depends on the way here.
    if (evaluated || !remembering_ || steps_taken_ < kStepsBeforeMemo || !scope_.empty())
      return valid(*node, value, evaluated);
    const auto known = memo_.find({node, &value});
    if (known != memo_.end() && (known->second || !explaining_)) return known->second;
    const bool result = valid(*node, value);
    memo_[{node, &value}] = result;
    return result;
  }

  bool valid_combinations(const Node& node, const Json& value, Evaluated* evaluated) {
    for (const Node* member : node.all_of)
      if (!valid(*member, value, evaluated)) return false;
    if (node.has(kAnyOf) && !valid_union(kAnyOf, node.any_of, value, evaluated)) return false;
    if (node.has(kOneOf) && !valid_union(kOneOf, node.one_of, value, evaluated)) return false;
    if (node.negated && probe(*node.negated, value))
      return fail(value, kNot, [&] { return excerpt(value) + " is excluded"; });
    if (!node.condition) return true;
    const Node* branch = probe(*node.condition, value, evaluated) ? node.then : node.otherwise;
    return !branch || valid(*branch, value, evaluated);
  }

  bool valid_union(Keyword keyword, const std::vector<const Node*>& branches, const Json& value,
                   Evaluated* evaluated) {
    std::optional<size_t> first;
    for (size_t i = 0; i < branches.size(); ++i) {
      if (!probe(*branches[i], value, evaluated)) continue;
      if (keyword == kAnyOf && !evaluated) return true;
      if (keyword == kOneOf && first)
        return fail(value, keyword, [&] {
          return fmt::format("{} fits both branch {} and branch {}", excerpt(value), *first, i);
        });
      first = i;
    }
    if (first) return true;
    if (const Node* meant = explaining_ ? only_branch_for(branches, value) : nullptr)
      return valid(*meant, value);
    return fail(value, keyword, [&] {
      return fmt::format("{} fits none of the {} branches", excerpt(value), branches.size());
    });
  }

  // When one branch alone takes values of this type, its complaint is the useful one.
  static const Node* only_branch_for(const std::vector<const Node*>& branches, const Json& value) {
    const Node* only = nullptr;
    for (const Node* branch : branches) {
      if (((branch->ref ? branch->ref : branch)->types & type_of(value)) == 0) continue;
      if (only) return nullptr;
      only = branch;
    }
    return only;
  }

  Validator& validator_;
  bool explaining_;
  bool remembering_ = true;
  bool undecided_ = false;
  int depth_ = 0;
  int64_t steps_taken_ = 0;
  Failure failure_;
  // The resources with dynamic anchors that have been entered, outermost first.
  std::vector<const Resource*> scope_;
  std::map<std::pair<const Node*, const Json*>, bool> memo_;
};

}  // namespace

std::optional<bool> Validator::check(const Node& schema, const Json& value) {
  Run run(*this, false);
  const bool valid = run.valid(schema, value);
  return run.undecided() ? std::nullopt : std::optional(valid);
}

bool Validator::check_own(const Node& schema, const Json& value) {
  return spend(1) && Run(*this, false).valid_own(schema, value, nullptr);
}

std::string Validator::explain(const Node& schema, const Json& value) {
  Run run(*this, true);
  run.valid(schema, value);
  const auto& [culprit, keyword, cause] = run.failure();
  std::string pointer;
  find_pointer(value, culprit, pointer);
  return fmt::format("at {}{}{}: {}", pointer.empty() ? "the top level" : quote(pointer),
                     keyword == kNone ? "" : ", ", info_of(keyword).name, cause);
}

}  // namespace cadastre::json_schema
