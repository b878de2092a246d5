#pragma once

#include <string_view>

// The kinds of difference between two files. "Added" is in the reader's and not in the writer's.
namespace cadastre::proto {

enum class Verdict {
  kHarmless,
  kBreaking,
  kBreaksData,  // Breaking, unless Confluent's verdicts are asked for.
};

// `message` follows the words "At 'PATH', ". In the texts, {name} is what changed; {reader} and
// {writer} are "new" and "old"; {read} and {written} are what those sides have, and so are {new}
// and {old}.
struct Rule {
  std::string_view name;
  Verdict verdict;
  std::string_view message;
  std::string_view fix = {};
  std::string_view forward_fix = {};     // Where the fix is another when the new schema writes.
  std::string_view why_no_example = {};  // Where no record can show the change.
};

constexpr Rule kPackageChanged = {
    "PACKAGE_CHANGED",
    Verdict::kBreaking,
    "the package is {old} in the old schema and {new} in the new one.",
    "Keep the package as it was ({old}), or register the schema under a new subject.",
    {},
    "The package is not in the bytes; what breaks is readers that find types by their full name."};

constexpr Rule kMessageAdded = {"MESSAGE_ADDED", Verdict::kHarmless,
                                "message {name} is in the {reader} schema only."};
constexpr Rule kMessageMoved = {
    "MESSAGE_MOVED", Verdict::kHarmless,
    "message {name} has index {old} in the old schema and {new} in the new one."};
constexpr Rule kMessageRemoved = {
    "MESSAGE_REMOVED",
    Verdict::kBreaking,
    "message {name} is in the {writer} schema but not in the {reader} one.",
    "Keep message {name}, even if nothing uses it any more.",
    "Leave message {name} out, or define it in a file that this one imports.",
    "A message's name is not in the bytes; what breaks is readers that find the type by its name."};

constexpr Rule kEnumAdded = {"ENUM_ADDED", Verdict::kHarmless,
                             "enum {name} is in the {reader} schema only."};
constexpr Rule kEnumRemoved = {"ENUM_REMOVED", Verdict::kHarmless,
                               "enum {name} is in the {writer} schema only."};
constexpr Rule kEnumConstAdded = {"ENUM_CONST_ADDED", Verdict::kHarmless,
                                  "enum value {name} is in the {reader} schema only."};
constexpr Rule kEnumConstRemoved = {"ENUM_CONST_REMOVED", Verdict::kHarmless,
                                    "enum value {name} is in the {writer} schema only."};
constexpr Rule kEnumConstChanged = {
    "ENUM_CONST_CHANGED", Verdict::kHarmless,
    "the enum value is named {old} in the old schema and {new} in the new one."};
constexpr Rule kEnumConstNumberChanged = {
    "ENUM_CONST_NUMBER_CHANGED", Verdict::kBreaksData,
    "enum value {name} is {old} in the old schema and {new} in the new one, so the {reader} schema "
    "reads it as something else.",
    "Give {name} the number {old} again, or add \"reserved {old};\" if old records may lose it."};

constexpr Rule kFieldAdded = {"FIELD_ADDED", Verdict::kHarmless,
                              "field {name} is in the {reader} schema only."};
constexpr Rule kFieldRemoved = {"FIELD_REMOVED", Verdict::kHarmless,
                                "field {name} is in the {writer} schema only."};
constexpr Rule kFieldNameChanged = {
    "FIELD_NAME_CHANGED", Verdict::kHarmless,
    "the field is named {old} in the old schema and {new} in the new one."};
constexpr Rule kFieldNumberChanged = {
    "FIELD_NUMBER_CHANGED", Verdict::kBreaksData,
    "field {name} has the number {old} in the old schema and {new} in the new one, so the {reader} "
    "schema loses its value.",
    "Give {name} the number {old} again, or add \"reserved {old};\" if its old values may be "
    "lost."};
constexpr Rule kRequiredFieldAdded = {
    "REQUIRED_FIELD_ADDED", Verdict::kBreaking,
    "the {reader} schema requires field {name}, which the {writer} one does not have.",
    "Make {name} optional.", "Keep the required field {name}."};
constexpr Rule kRequiredFieldRemoved = {
    "REQUIRED_FIELD_REMOVED",
    Verdict::kBreaking,
    "the {writer} schema requires field {name}, which the {reader} one does not have.",
    "Keep the required field {name}.",
    "Make {name} optional.",
    "The reader skips the field, so records do read; the rule guards readers that still require "
    "it."};

// The rules about a field's type and label word the change alike.
constexpr std::string_view kTypeChange =
    "field {name} is {old} in the old schema and {new} in the new one.";
constexpr std::string_view kKeepType =
    "Keep {name} as {old}, and add a field with a new name and number for the {new}.";

constexpr Rule kFieldKindChanged = {"FIELD_KIND_CHANGED", Verdict::kBreaking, kTypeChange,
                                    kKeepType};
constexpr Rule kFieldScalarKindChanged = {"FIELD_SCALAR_KIND_CHANGED", Verdict::kBreaking,
                                          kTypeChange, kKeepType};
constexpr Rule kFieldNamedTypeChanged = {"FIELD_NAMED_TYPE_CHANGED", Verdict::kBreaking,
                                         kTypeChange, kKeepType};
constexpr Rule kImportedTypeChanged = {
    kFieldNamedTypeChanged.name, Verdict::kBreaking,
    "field {name} holds {new}, whose definitions in the old and the new schema are not compatible.",
    "Refer to a version of {new} that is compatible with the old one."};
constexpr Rule kFieldNumericLabelChanged = {"FIELD_NUMERIC_LABEL_CHANGED", Verdict::kBreaking,
                                            kTypeChange, kKeepType};
constexpr Rule kFieldStringOrBytesLabelChanged = {"FIELD_STRING_OR_BYTES_LABEL_CHANGED",
                                                  Verdict::kHarmless, kTypeChange};
constexpr Rule kFieldIntegerNarrowed = {
    "FIELD_INTEGER_NARROWED", Verdict::kBreaksData,
    "field {name} is {read} in the {reader} schema, which cannot hold every {written} that the "
    "{writer} one writes.",
    kKeepType};
constexpr Rule kFieldRepeatedToSingular = {"FIELD_REPEATED_TO_SINGULAR", Verdict::kBreaksData,
                                           "field {name} is repeated in the {writer} schema but "
                                           "not in the {reader} one, which loses values.",
                                           kKeepType};
constexpr Rule kFieldOptionalToRequired = {
    "FIELD_OPTIONAL_TO_REQUIRED", Verdict::kBreaksData,
    "the {reader} schema requires field {name}, which the {writer} one may leave out.",
    "Keep {name} optional, and check for it in the application.", "Keep {name} required."};

constexpr Rule kOneofAdded = {"ONEOF_ADDED", Verdict::kHarmless,
                              "oneof {name} is in the {reader} schema only."};
constexpr Rule kOneofRemoved = {"ONEOF_REMOVED", Verdict::kHarmless,
                                "oneof {name} is in the {writer} schema only."};
constexpr Rule kOneofFieldAdded = {"ONEOF_FIELD_ADDED", Verdict::kHarmless,
                                   "field {name} is in this oneof in the {reader} schema only."};
constexpr Rule kOneofFieldMovedToTopLevel = {
    "ONEOF_FIELD_MOVED_TO_TOP_LEVEL", Verdict::kHarmless,
    "field {name} is in a oneof in the {writer} schema and in none in the {reader} one."};
constexpr Rule kOneofFieldRemoved = {
    "ONEOF_FIELD_REMOVED", Verdict::kBreaking,
    "the oneof has field {name} in the {writer} schema but not in the {reader} one, which takes a "
    "record that sets it for one that sets nothing.",
    "Keep {name} in the oneof, marked [deprecated = true].", "Add {name} outside the oneof."};
constexpr Rule kMultipleFieldsMovedToOneof = {
    "MULTIPLE_FIELDS_MOVED_TO_ONEOF", Verdict::kBreaking,
    "the {writer} schema can set both {name}, but the {reader} one has them in a oneof and keeps "
    "only one.",
    "Move at most one existing field into a oneof, and give the others new numbers.",
    "Keep {name} in their oneof."};
constexpr Rule kFieldMovedToExistingOneof = {
    "FIELD_MOVED_TO_EXISTING_ONEOF", Verdict::kBreaking, kMultipleFieldsMovedToOneof.message,
    "Leave existing fields where they are, and give the oneof a field with a new number.",
    kMultipleFieldsMovedToOneof.forward_fix};

}  // namespace cadastre::proto
