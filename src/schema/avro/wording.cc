#include "schema/avro/wording.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace cadastre::avro {
namespace {

// In the texts, {0} is the path; {1} and {2} are "new" or "old" for the reader and the writer;
// {3} and {4} are what the reader and the writer have there.
struct Wording {
  Rule rule;
  std::string_view name;
  std::string_view path_end;
  std::string_view message;
  std::string_view backward_fix = {};
  std::string_view forward_fix = {};
};

constexpr std::string_view kNoDefault =
    "The field {3} at path '{0}' in the {1} schema has no default and is missing from the {2} "
    "schema";
constexpr std::string_view kGiveDefault = "Give {3} a default.";
constexpr std::string_view kKeepField =
    "Keep {3}, or give it a default in one version and remove it in the next.";

constexpr Wording kWordings[] = {
    {Rule::kNameMismatch, "NAME_MISMATCH", "/name",
     "The type at path '{0}' is named {3} in the {1} schema and {4} in the {2} schema",
     "Keep the name {4}, or add it to the aliases of {3}.", "Keep the name {3}."},
    {Rule::kFixedSizeMismatch, "FIXED_SIZE_MISMATCH", "/size",
     "The fixed size at path '{0}' is {3} in the {1} schema and {4} in the {2} schema",
     "Keep the size at {4}, and put values of another size in a new field.",
     "Keep the size at {3}, and put values of another size in a new field."},
    {Rule::kMissingEnumSymbols, "MISSING_ENUM_SYMBOLS", "/symbols",
     "The enum at path '{0}' in the {1} schema has no default and lacks {4} of the {2} schema",
     "Keep {4}, or give the enum a default.",
     "Give the enum a default in one version, and add {4} in the next."},
    {Rule::kMissingDefault, "READER_FIELD_MISSING_DEFAULT_VALUE", "", kNoDefault, kGiveDefault,
     kKeepField},
    {Rule::kMissingEnumFieldDefault, "TYPE_MISMATCH", "/type", kNoDefault,
     "Give the field {3} a default; the default of its enum does not count.", kKeepField},
    {Rule::kTypeMismatch, "TYPE_MISMATCH", "",
     "The type at path '{0}' is {3} in the {1} schema, which cannot read {4} of the {2} schema",
     "Keep {4} here, alone or in a union, or put {3} in a new field with a default.",
     "Keep {3} here, and put {4} in a new field."},
    {Rule::kMissingUnionBranch, "MISSING_UNION_BRANCH", "",
     "The union at path '{0}' in the {1} schema has no branch that reads {4} of the {2} schema",
     "Keep {4} as a branch of the union.", "Leave {4} out here, and put it in a new field."},
    {Rule::kAmbiguousAlias, "AMBIGUOUS_FIELD_ALIAS", "",
     "The field {3} at path '{0}' in the {1} schema matches, by name and alias, more than one "
     "field of the {2} schema",
     "Remove the aliases of {3} that name other fields.",
     "Keep only one of the fields that {3} and its aliases name."},
    {Rule::kDecimalScaleChanged, "DECIMAL_SCALE_CHANGED", "/scale",
     "The decimal scale at path '{0}' is {3} in the {1} schema and {4} in the {2} schema, which "
     "moves the point in every value",
     "Keep the scale at {4}, and put values of another scale in a new field.",
     "Keep the scale at {3}, and put values of another scale in a new field."},
    {Rule::kDecimalPrecisionLowered, "DECIMAL_PRECISION_LOWERED", "/precision",
     "The decimal at path '{0}' holds {3} digits in the {1} schema, fewer than the {4} of the {2} "
     "schema",
     "Keep the precision at {4} or more.", "Keep the precision at {3} or less."},
    {Rule::kTimeTypeChanged, "TIME_TYPE_CHANGED", "/logicalType",
     "The value at path '{0}' is a {3} in the {1} schema and a {4} in the {2} schema, so the same "
     "number means another time",
     "Keep {4} here, and put the {3} in a new field with a default.",
     "Keep {3} here, and put the {4} in a new field."},
    {Rule::kUnusableDefault, "UNUSABLE_DEFAULT", "/default",
     "The field {3} is missing from the {2} schema, and its default at path '{0}' in the {1} "
     "schema is not a value of its type",
     "Correct the default of {3}: an enum takes one of its symbols, and a fixed one character up "
     "to U+00FF for each byte.",
     "Keep {3}, or correct its default in one version and remove it in the next."},
    {Rule::kFieldAdded, "FIELD_ADDED", "",
     "The field {3} at path '{0}' is only in the {1} schema, where it has a default"},
    {Rule::kFieldRemoved, "FIELD_REMOVED", "",
     "The field {4} at path '{0}' is only in the {2} schema"},
    {Rule::kFieldRenamed, "FIELD_RENAMED", "/name",
     "The field at path '{0}' is named {3} in the {1} schema, with an alias for {4} of the {2} "
     "schema"},
    {Rule::kFieldsReordered, "FIELDS_REORDERED", "/fields",
     "The fields at path '{0}' have another order in the {1} schema than in the {2} schema"},
    {Rule::kTypePromoted, "TYPE_PROMOTED", "",
     "The type at path '{0}' is {3} in the {1} schema, which reads {4} of the {2} schema"},
    {Rule::kTypeRenamed, "TYPE_RENAMED", "/name",
     "The type at path '{0}' is named {3} in the {1} schema, which matches {4} of the {2} schema"},
    {Rule::kLogicalTypeChanged, "LOGICAL_TYPE_CHANGED", "/logicalType",
     "The type at path '{0}' is {3} in the {1} schema and {4} in the {2} schema"},
    {Rule::kSymbolsChanged, "ENUM_SYMBOLS_CHANGED", "/symbols",
     "The symbols at path '{0}' differ: {3} only in the {1} schema, {4} only in the {2} schema"},
    {Rule::kUnionChanged, "UNION_CHANGED", "",
     "The type at path '{0}' is {3} in the {1} schema and {4} in the {2} schema"},
    {Rule::kDefaultChanged, "DEFAULT_CHANGED", "/default",
     "The default at path '{0}' is {3} in the {1} schema and {4} in the {2} schema"},
    {Rule::kDocChanged, "DOC_CHANGED", "/doc",
     "The doc of {3} at path '{0}' differs between the {1} schema and the {2} schema"},
    {Rule::kPropertiesChanged, "PROPERTIES_CHANGED", "",
     "The aliases or properties of {3} at path '{0}' differ between the {1} schema and the {2} "
     "schema"},
};

std::string path_of(Trail trail, std::string_view end) {
  std::string path;
  for (size_t i = 0; i < trail.size(); ++i) {
    const auto& [pair, link] = trail[i];
    const int index = link.reader_index >= 0 ? link.reader_index : link.writer_index;
    if (pair->writer->kind == Kind::kUnion || pair->is_choice()) {
      // Between two unions the reader's branch is named, unless there is none.
      const bool next_names_it = pair->reader->kind == Kind::kUnion && !pair->is_choice() &&
                                 link.inner && trail[i + 1].link.reader_index >= 0;
      if (index >= 0 && !next_names_it) path += "/" + std::to_string(index);
    } else if (pair->reader->kind == Kind::kRecord && index >= 0) {
      path += "/fields/" + std::to_string(index) + (link.inner ? "/type" : "");
    } else if (link.inner) {
      path += pair->reader->kind == Kind::kArray ? "/items" : "/values";
    }
  }
  path += end;
  return path.empty() ? "/" : path;
}

std::string symbols_only_in(const Type& type, const Type& other) {
  std::vector<std::string_view> symbols;
  for (const std::string& symbol : type.symbols)
    if (other.index.find(symbol) < 0) symbols.emplace_back(symbol);
  std::ranges::sort(symbols, Utf16Less());
  std::string list;
  for (const std::string_view symbol : symbols) list.append(list.empty() ? "" : ", ") += symbol;
  return "[" + list + "]";
}

// What one side has at the place of the difference.
std::string detail_of(Rule rule, const Type& type, int index, const Type& other) {
  const Field* field = type.kind == Kind::kRecord && index >= 0 ? &type.fields[index] : nullptr;
  switch (rule) {
    case Rule::kFixedSizeMismatch:
      return std::to_string(type.size);
    case Rule::kMissingEnumSymbols:
    case Rule::kSymbolsChanged:
      return symbols_only_in(type, other);
    case Rule::kDecimalScaleChanged:
      return std::to_string(type.logical.scale);
    case Rule::kDecimalPrecisionLowered:
      return std::to_string(type.logical.precision);
    case Rule::kTimeTypeChanged:
      return std::string(type.logical.name);
    case Rule::kDefaultChanged:
      if (field && field->default_value) return field->default_value->dump();
      return type.default_symbol ? quote(*type.default_symbol) : "absent";
    default:
      return field ? "'" + field->name + "'" : describe(type);
  }
}

std::string additional_info(const Hop& last) {
  const Type& reader = *last.pair->reader;
  const Type& writer = *last.pair->writer;
  const auto upper = [](Kind kind) { return to_upper(keyword_of(kind)); };
  const auto mismatch = [&](Kind read) {
    return fmt::format("reader type: {} not compatible with writer type: {}", upper(read),
                       upper(writer.kind));
  };
  switch (last.link.rule) {
    case Rule::kNameMismatch:
      return "expected: " + writer.full_name;
    case Rule::kFixedSizeMismatch:
      return fmt::format("expected: {}, found: {}", writer.size, reader.size);
    case Rule::kMissingEnumSymbols:
      return symbols_only_in(writer, reader);
    case Rule::kMissingDefault:
    case Rule::kAmbiguousAlias:
    case Rule::kUnusableDefault:
      return reader.fields[last.link.reader_index].name;
    case Rule::kMissingEnumFieldDefault:
      return mismatch(Kind::kEnum);
    case Rule::kTypeMismatch:
      return mismatch(reader.kind);
    case Rule::kMissingUnionBranch:
      return "reader union lacking writer type: " + upper(writer.kind);
    case Rule::kDecimalScaleChanged:
    case Rule::kDecimalPrecisionLowered:
    case Rule::kTimeTypeChanged:
      return fmt::format("expected: {}, found: {}", describe(writer), describe(reader));
    default:
      return "";
  }
}

}  // namespace

Finding word_finding(Trail trail, Direction direction) {
  const auto& [pair, link] = trail.back();
  const Wording& wording = *std::ranges::find(kWordings, link.rule, &Wording::rule);
  const bool backward = direction == Direction::kBackward;
  const std::string path = path_of(trail, wording.path_end);
  const std::string read = detail_of(link.rule, *pair->reader, link.reader_index, *pair->writer);
  const std::string written = detail_of(link.rule, *pair->writer, link.writer_index, *pair->reader);
  const auto fill = [&](std::string_view text) {
    return fmt::format(fmt::runtime(text), path, backward ? "new" : "old", backward ? "old" : "new",
                       read, written);
  };
  return {.rule = wording.name,
          .breaking = is_breaking(link.rule),
          .direction = direction,
          .path = path,
          .message = fill(wording.message) + ".",
          .fix = fill(backward ? wording.backward_fix : wording.forward_fix),
          .additional_info = additional_info(trail.back())};
}

}  // namespace cadastre::avro
