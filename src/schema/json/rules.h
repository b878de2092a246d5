#pragma once

#include <string_view>

namespace cadastre::json_schema {

// A kind of difference. "Added" means that the reader has it and the writer does not.
//
// The texts may use {path}; {reader} and {writer}, which become "new" and "old" or the reverse;
// {it}, the keyword or the entry; and {is} and {was}, its value for the reader and the writer.
struct Rule {
  enum class Effect { kHarmless, kBreaking, kBreakingUnlessLenient };

  std::string_view name;
  std::string_view message;
  Effect effect = Effect::kHarmless;
  // What to change when the new schema is the reader, and when it is the writer.
  std::string_view fix_reader = {};
  std::string_view fix_writer = {};

  bool breaks(bool lenient) const {
    return effect == Effect::kBreaking || (effect == Effect::kBreakingUnlessLenient && !lenient);
  }
};

namespace rules {

using enum Rule::Effect;

// Rules that share their wording.

constexpr Rule changed(std::string_view name) {
  return {name,
          "The {it} at path '{path}' is {is} in the {reader} schema and {was} in the {writer} "
          "schema."};
}

constexpr Rule tightened(std::string_view name) {
  return {name,
          "The {it} at path '{path}' is {is} in the {reader} schema, which refuses values that "
          "{was} in the {writer} schema allows.",
          kBreaking, "Set {it} back to {was}, or loosen it.",
          "Set {it} back to {is}, or tighten it."};
}

constexpr Rule imposed(std::string_view name) {
  return {name,
          "The {reader} schema sets {it} to {is} at path '{path}', and the {writer} schema has no "
          "such limit.",
          kBreaking, "Remove {it}.", "Keep {it} as {is}."};
}

constexpr Rule lifted(std::string_view name) {
  return {name,
          "The {writer} schema sets {it} to {was} at path '{path}', and the {reader} schema has no "
          "such limit."};
}

constexpr Rule added(std::string_view name) {
  return {name, "The {reader} schema has {it} at path '{path}', and the {writer} schema does not."};
}

constexpr Rule removed(std::string_view name) {
  return {name, "The {writer} schema has {it} at path '{path}', and the {reader} schema does not."};
}

constexpr Rule added_to_open(std::string_view name, Rule::Effect effect) {
  return {name,
          "The {reader} schema restricts {it} at path '{path}', where the {writer} schema is open "
          "and allows any value.",
          effect,
          effect == kBreaking
              ? "Leave it optional with the empty schema {{}}, or register under a new subject."
              : "Set the subject's compatibilityPolicy to LENIENT if no data uses that name; "
                "objects with \"additionalProperties\": false can always gain optional properties.",
          "Keep {it} as it was."};
}

constexpr Rule not_covered(std::string_view name, Rule::Effect effect) {
  return {name,
          "The {reader} schema allows less for {it} at path '{path}' than the {writer} schema, "
          "and only one of them declares it.",
          effect, "Allow for {it} all that the old schema allows there.",
          "Allow for {it} only what the old schema allows there."};
}

constexpr Rule removed_from_closed(std::string_view name, Rule::Effect effect) {
  return {name,
          "The {writer} schema has {it} at path '{path}', and the {reader} schema is closed and "
          "does not allow it.",
          effect, "Keep {it}, as optional if it is no longer written.",
          "Remove {it}, or use BACKWARD compatibility and upgrade the consumers first."};
}

struct BoundRules {
  Rule added, removed, tighter, looser;
};

#define CADASTRE_BOUND_RULES(name, tighter, looser)                               \
  BoundRules {                                                                    \
    imposed(name "_ADDED"), lifted(name "_REMOVED"), tightened(name "_" tighter), \
        changed(name "_" looser)                                                  \
  }
#define CADASTRE_UPPER_BOUND(name) CADASTRE_BOUND_RULES(name, "DECREASED", "INCREASED")
#define CADASTRE_LOWER_BOUND(name) CADASTRE_BOUND_RULES(name, "INCREASED", "DECREASED")

inline constexpr BoundRules kMaxLength = CADASTRE_UPPER_BOUND("MAX_LENGTH");
inline constexpr BoundRules kMinLength = CADASTRE_LOWER_BOUND("MIN_LENGTH");
inline constexpr BoundRules kMaximum = CADASTRE_UPPER_BOUND("MAXIMUM");
inline constexpr BoundRules kMinimum = CADASTRE_LOWER_BOUND("MINIMUM");
inline constexpr BoundRules kExclusiveMaximum = CADASTRE_UPPER_BOUND("EXCLUSIVE_MAXIMUM");
inline constexpr BoundRules kExclusiveMinimum = CADASTRE_LOWER_BOUND("EXCLUSIVE_MINIMUM");
inline constexpr BoundRules kMaxItems = CADASTRE_UPPER_BOUND("MAX_ITEMS");
inline constexpr BoundRules kMinItems = CADASTRE_LOWER_BOUND("MIN_ITEMS");
inline constexpr BoundRules kMaxContains = CADASTRE_UPPER_BOUND("MAX_CONTAINS");
inline constexpr BoundRules kMinContains = CADASTRE_LOWER_BOUND("MIN_CONTAINS");
inline constexpr BoundRules kMaxProperties = CADASTRE_UPPER_BOUND("MAX_PROPERTIES");
inline constexpr BoundRules kMinProperties = CADASTRE_LOWER_BOUND("MIN_PROPERTIES");
inline constexpr BoundRules kMultipleOf =
    CADASTRE_BOUND_RULES("MULTIPLE_OF", "EXPANDED", "REDUCED");
inline constexpr Rule kMultipleOfChanged = tightened("MULTIPLE_OF_CHANGED");

// For the keywords that say what else an object or a tuple may hold.
struct ExtrasRules {
  Rule opened, closed, extended, narrowed;
};

constexpr Rule extras_refused(std::string_view name, Rule::Effect effect) {
  return {name,
          "The {it} at path '{path}' is {is} in the {reader} schema and {was} in the {writer} "
          "schema, whose data may hold more than it declares.",
          effect, "Remove {it}.", "Keep {it} as {is}."};
}

#define CADASTRE_EXTRAS_RULES(name, effect)                                                     \
  ExtrasRules {                                                                                 \
    changed(name "_ADDED"), extras_refused(name "_REMOVED", effect), changed(name "_EXTENDED"), \
        extras_refused(name "_NARROWED", effect)                                                \
  }

inline constexpr ExtrasRules kAdditionalProperties =
    CADASTRE_EXTRAS_RULES("ADDITIONAL_PROPERTIES", kBreakingUnlessLenient);
inline constexpr ExtrasRules kUnevaluatedProperties =
    CADASTRE_EXTRAS_RULES("UNEVALUATED_PROPERTIES", kBreakingUnlessLenient);
inline constexpr ExtrasRules kAdditionalItems =
    CADASTRE_EXTRAS_RULES("ADDITIONAL_ITEMS", kBreaking);
inline constexpr ExtrasRules kUnevaluatedItems =
    CADASTRE_EXTRAS_RULES("UNEVALUATED_ITEMS", kBreaking);

// For a property or a tuple item that only one side declares.
struct EntryRules {
  Rule empty_added_to_open, added_covered, added_not_covered;
  Rule removed_from_open, false_removed_from_closed, removed_from_closed;
  Rule removed_covered, removed_not_covered;
};

#define CADASTRE_ENTRY_RULES(name, effect)                                               \
  EntryRules {                                                                           \
    added(name "_WITH_EMPTY_SCHEMA_ADDED_TO_OPEN_CONTENT_MODEL"),                        \
        added(name "_ADDED_IS_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL"),                 \
        not_covered(name "_ADDED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL", effect),  \
        removed(name "_REMOVED_FROM_OPEN_CONTENT_MODEL"),                                \
        removed(name "_WITH_FALSE_REMOVED_FROM_CLOSED_CONTENT_MODEL"),                   \
        removed_from_closed(name "_REMOVED_FROM_CLOSED_CONTENT_MODEL", effect),          \
        removed(name "_REMOVED_IS_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL"),             \
        not_covered(name "_REMOVED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL", effect) \
  }

inline constexpr EntryRules kProperty = CADASTRE_ENTRY_RULES("PROPERTY", kBreakingUnlessLenient);
inline constexpr EntryRules kItem = CADASTRE_ENTRY_RULES("ITEM", kBreaking);

#undef CADASTRE_BOUND_RULES
#undef CADASTRE_UPPER_BOUND
#undef CADASTRE_LOWER_BOUND
#undef CADASTRE_EXTRAS_RULES
#undef CADASTRE_ENTRY_RULES

// Annotations and types.

inline constexpr Rule kIdChanged = changed("ID_CHANGED");
inline constexpr Rule kTitleChanged = changed("TITLE_CHANGED");
inline constexpr Rule kDescriptionChanged = changed("DESCRIPTION_CHANGED");
inline constexpr Rule kDefaultChanged = changed("DEFAULT_CHANGED");

constexpr Rule retyped(std::string_view name) {
  return {name, changed(name).message, kBreaking,
          "Keep it as {was}, and put the new type in a property with another name.",
          "Keep it as {is}, and put the new type in a property with another name."};
}

inline constexpr Rule kTypeExtended = changed("TYPE_EXTENDED");
inline constexpr Rule kTypeNarrowed = retyped("TYPE_NARROWED");
inline constexpr Rule kTypeChanged = retyped("TYPE_CHANGED");

// Strings and lists of values.

inline constexpr Rule kPatternAdded = imposed("PATTERN_ADDED");
inline constexpr Rule kPatternRemoved = lifted("PATTERN_REMOVED");
inline constexpr Rule kPatternChanged = {"PATTERN_CHANGED", changed("").message, kBreaking,
                                         "Set the pattern back to {was}, or remove it.",
                                         "Set the pattern back to {is}."};

constexpr Rule values_lost(std::string_view name) {
  return {name,
          "The {it} at path '{path}' allows {was} in the {writer} schema but not in the {reader} "
          "schema.",
          kBreaking, "Keep {was} in the {it}.",
          "Leave {was} out, or use BACKWARD compatibility and upgrade the consumers first."};
}

inline constexpr Rule kEnumExtended = {
    "ENUM_ARRAY_EXTENDED",
    "The {it} at path '{path}' allows {is} in the {reader} schema but not in the {writer} schema."};
inline constexpr Rule kEnumNarrowed = values_lost("ENUM_ARRAY_NARROWED");
inline constexpr Rule kEnumChanged = values_lost("ENUM_ARRAY_CHANGED");

// Arrays.

inline constexpr Rule kSchemaAdded = imposed("SCHEMA_ADDED");
inline constexpr Rule kSchemaRemoved = lifted("SCHEMA_REMOVED");
inline constexpr Rule kUniqueItemsAdded = imposed("UNIQUE_ITEMS_ADDED");
inline constexpr Rule kUniqueItemsRemoved = lifted("UNIQUE_ITEMS_REMOVED");
inline constexpr Rule kItemAddedToOpen =
    added_to_open("ITEM_ADDED_TO_OPEN_CONTENT_MODEL", kBreaking);
inline constexpr Rule kItemAddedToClosed = added("ITEM_ADDED_TO_CLOSED_CONTENT_MODEL");

// Objects.

constexpr Rule newly_required(std::string_view name) {
  return {name,
          "The {reader} schema requires {it} at path '{path}', and data written with the {writer} "
          "schema may lack it.",
          kBreaking, "Take it out of \"required\".", "Keep {it}, and keep it in \"required\"."};
}

inline constexpr Rule kRequiredAdded = newly_required("REQUIRED_ATTRIBUTE_ADDED");
inline constexpr Rule kRequiredWithDefaultAdded = {
    "REQUIRED_ATTRIBUTE_WITH_DEFAULT_ADDED",
    "The {reader} schema requires {it} at path '{path}', with a default, and the {writer} schema "
    "does not."};
inline constexpr Rule kRequiredRemoved = {
    "REQUIRED_ATTRIBUTE_REMOVED",
    "The {writer} schema requires {it} at path '{path}', and the {reader} schema does not."};

constexpr Rule added_as_required(std::string_view name) {
  return {name,
          "The {reader} schema adds {it} at path '{path}' as required, and the {writer} schema "
          "does not declare it.",
          kBreaking,
          "Take it out of \"required\"; an open object also needs compatibilityPolicy LENIENT to "
          "gain a property.",
          newly_required(name).fix_writer};
}

// How a new property is judged, by what the writer's object allows beside its own.
struct NewPropertyRules {
  Rule optional, required_with_default, required;
};

inline constexpr NewPropertyRules kAddedToOpen = {
    added_to_open("OPTIONAL_PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL", kBreakingUnlessLenient),
    added_to_open("REQUIRED_PROPERTY_WITH_DEFAULT_ADDED_TO_OPEN_CONTENT_MODEL",
                  kBreakingUnlessLenient),
    added_as_required("REQUIRED_PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL")};
inline constexpr NewPropertyRules kAddedToUnopen = {
    added("OPTIONAL_PROPERTY_ADDED_TO_UNOPEN_CONTENT_MODEL"),
    added("REQUIRED_PROPERTY_WITH_DEFAULT_ADDED_TO_UNOPEN_CONTENT_MODEL"),
    added_as_required("REQUIRED_PROPERTY_ADDED_TO_UNOPEN_CONTENT_MODEL")};

constexpr Rule dependency_tightened(std::string_view name) {
  return {name,
          "The {reader} schema asks more than the {writer} schema of an object that has {it}, at "
          "path '{path}'.",
          kBreaking, "Remove what was added to the dependency.", "Keep the dependency as it was."};
}

constexpr Rule dependency_loosened(std::string_view name) {
  return {name,
          "The {reader} schema asks less than the {writer} schema of an object that has {it}, at "
          "path '{path}'."};
}

inline constexpr Rule kDependencyArrayAdded = dependency_tightened("DEPENDENCY_ARRAY_ADDED");
inline constexpr Rule kDependencyArrayExtended = dependency_tightened("DEPENDENCY_ARRAY_EXTENDED");
inline constexpr Rule kDependencyArrayChanged = dependency_tightened("DEPENDENCY_ARRAY_CHANGED");
inline constexpr Rule kDependencyArrayRemoved = dependency_loosened("DEPENDENCY_ARRAY_REMOVED");
inline constexpr Rule kDependencyArrayNarrowed = dependency_loosened("DEPENDENCY_ARRAY_NARROWED");
inline constexpr Rule kDependencySchemaAdded = dependency_tightened("DEPENDENCY_SCHEMA_ADDED");
inline constexpr Rule kDependencySchemaRemoved = dependency_loosened("DEPENDENCY_SCHEMA_REMOVED");

// Combinations.

inline constexpr Rule kCombinedExtended = changed("COMBINED_TYPE_EXTENDED");
inline constexpr Rule kCombinedChanged = {"COMBINED_TYPE_CHANGED", changed("").message, kBreaking,
                                          "Keep it as {was}, or make it an anyOf.",
                                          "Keep it as {is}."};
inline constexpr Rule kSubschemasChanged = {
    "COMBINED_TYPE_SUBSCHEMAS_CHANGED",
    "A part of the {writer} schema at path '{path}' has no part of the {reader} schema that "
    "accepts it.",
    kBreaking, "Keep each subschema at least as wide as it was.",
    "Keep each subschema at most as wide as it was."};
inline constexpr Rule kSumExtended = {
    "SUM_TYPE_EXTENDED",
    "The {reader} schema has more alternatives at path '{path}' than the {writer} schema."};
inline constexpr Rule kSumNarrowed = {
    "SUM_TYPE_NARROWED",
    "The {reader} schema has fewer alternatives at path '{path}' than the {writer} schema.",
    kBreaking, "Keep all of the old alternatives.",
    "Leave the new alternatives out, or use BACKWARD compatibility and upgrade the consumers "
    "first."};
inline constexpr Rule kProductExtended = {
    "PRODUCT_TYPE_EXTENDED",
    "The {reader} schema has more conditions to meet at path '{path}' than the {writer} schema.",
    kBreaking, "Remove the added conditions.", "Keep all of the old conditions."};
inline constexpr Rule kProductNarrowed = {
    "PRODUCT_TYPE_NARROWED",
    "The {reader} schema has fewer conditions to meet at path '{path}' than the {writer} schema."};
inline constexpr Rule kNotNarrowed = {"NOT_TYPE_NARROWED",
                                      "The not at path '{path}' excludes no more in the {reader} "
                                      "schema than in the {writer} schema."};
inline constexpr Rule kNotExtended = {
    "NOT_TYPE_EXTENDED",
    "The not at path '{path}' excludes more in the {reader} schema than in the {writer} schema.",
    kBreaking, "Exclude no more than the old schema does.",
    "Exclude all that the old schema does."};

// Our own refusals. Each is made only when a document proves it.

constexpr Rule proven(std::string_view name, std::string_view fix_reader) {
  return {name,
          "The {it} at path '{path}' makes the {reader} schema refuse a document that the {writer} "
          "schema allows.",
          kBreaking, fix_reader, "Keep {it} and the keywords beside it as they were."};
}

inline constexpr Rule kUndeclaredRequired = newly_required("UNDECLARED_REQUIRED_PROPERTY_ADDED");
inline constexpr Rule kPatternPropertiesNarrowed =
    proven("PATTERN_PROPERTIES_NARROWED",
           "Keep accepting every property that the old schema accepts, with the same values.");
inline constexpr Rule kPropertyNamesNarrowed =
    proven("PROPERTY_NAMES_NARROWED", "Remove propertyNames, or let it accept all the old names.");
inline constexpr Rule kContainsNarrowed =
    proven("CONTAINS_NARROWED", "Remove contains, or set it back to what it was.");
inline constexpr Rule kConditionNarrowed =
    proven("CONDITIONAL_NARROWED", "Set if, then and else back to what they were, or loosen them.");
inline constexpr Rule kOneOfOverlaps = {
    "ONE_OF_BRANCHES_OVERLAP",
    "A document that the {writer} schema allows fits several branches of the oneOf at path "
    "'{path}' in the {reader} schema, which therefore refuses it.",
    kBreaking, "Use anyOf, or tell the branches apart with a required const property.",
    "Allow only values that fit exactly one branch of the old oneOf."};

inline constexpr Rule kNegationWidened =
    proven("NEGATION_WIDENED", "Exclude no more than the old schema does.");

}  // namespace rules

inline bool reports_missing_property(const Rule& rule) {
  return &rule == &rules::kRequiredAdded || &rule == &rules::kAddedToOpen.required ||
         &rule == &rules::kAddedToUnopen.required;
}
}  // namespace cadastre::json_schema
