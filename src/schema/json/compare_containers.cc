// The rules for objects and arrays, which judge properties and tuple items by one scheme.

#include <algorithm>

#include "schema/json/comparison.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;

bool is_anything(const TermPair& pair, const Node& node) {
  return pair.term(node).kind == Term::Kind::kAnything;
}

// Null for an absent schema or `true`; `{}` counts as a schema.
const Node* stated(const Node* extras) {
  return extras && extras->source->is_bool() && !extras->never ? nullptr : extras;
}

// What a container says of an entry that it does not declare.
struct Cover {
  bool open = false;
  // Null if the container is open or closed.
  const Node* schema = nullptr;
};

Cover cover_of(const TermPair& pair, const Node* additional, const Node* unevaluated) {
  const Node* schema = stated(additional);
  if (!schema && unevaluated && !is_anything(pair, *unevaluated)) schema = unevaluated;
  return {.open = !schema, .schema = schema && !schema->never ? schema : nullptr};
}

Cover property_cover(const TermPair& pair, const Node& object, std::string_view name) {
  const Deadline& deadline = pair.comparison.options().deadline;
  for (const auto& [pattern, schema] : object.pattern_properties)
    if (!pair.done() && !deadline.passed_now() && pattern->matches(name)) return {.schema = schema};
  Cover cover = cover_of(pair, object.additional_properties, object.unevaluated_properties);
  cover.open = cover.open && object.pattern_properties.empty();
  return cover;
}

const Node* additional_items(const Node& array) {
  return array.has(kAdditionalItems) ? array.later_items : nullptr;
}

Cover item_cover(const TermPair& pair, const Node& array) {
  return cover_of(pair, additional_items(array), array.unevaluated_items);
}

void compare_covered(const TermPair& pair, const Place& place, const Node& written,
                     const Node& read, const Rule& covered, const Rule& not_covered) {
  const bool fits = pair.comparison.fits(pair.term(written), pair.term(read));
  pair.differ(fits ? covered : not_covered, place);
  pair.descend(place, written, read);
}

void judge_removed(const TermPair& pair, const Place& place, const Node& schema, const Cover& cover,
                   const rules::EntryRules& family) {
  if (cover.open)
    pair.differ(family.removed_from_open, place);
  else if (cover.schema)
    compare_covered(pair, place, schema, *cover.schema, family.removed_covered,
                    family.removed_not_covered);
  else
    pair.differ(schema.never ? family.false_removed_from_closed : family.removed_from_closed,
                place);
}

// `usual` applies unless the entry is empty and the writer open.
void judge_added(const TermPair& pair, const Place& place, const Node& schema, const Cover& cover,
                 const rules::EntryRules& family, const Rule* usual) {
  if (cover.open && is_anything(pair, schema))
    return pair.differ(family.empty_added_to_open, place);
  if (cover.schema)
    compare_covered(pair, place, *cover.schema, schema, family.added_covered,
                    family.added_not_covered);
  if (usual) pair.differ(*usual, place);
}

void compare_extras(const TermPair& pair, Keyword keyword, const Node* was, const Node* is,
                    const rules::ExtrasRules& family) {
  was = stated(was);
  is = stated(is);
  const bool was_closed = was && was->never;
  const bool is_closed = is && is->never;
  if (was_closed != is_closed)
    pair.differ(is_closed ? family.closed : family.opened, {keyword});
  else if (was && is)
    pair.descend({keyword}, *was, *is);
  else if (was || is)
    pair.differ(is ? family.narrowed : family.extended, {keyword});
}

bool has_default(const Node& node) { return node.written("default") != nullptr; }

void compare_properties(const TermPair& pair, const Node& writer, const Node& reader) {
  for (const auto& [name, was] : writer.properties) {
    if (pair.done()) return;
    const Node* is = reader.properties.find(name);
    if (!is) {
      judge_removed(pair, {kProperties, name}, *was, property_cover(pair, reader, name),
                    rules::kProperty);
      continue;
    }
    pair.descend({kProperties, name}, *was, *is);
    const bool is_required = reader.is_required(name);
    if (is_required == writer.is_required(name)) continue;
    pair.differ(!is_required       ? rules::kRequiredRemoved
                : has_default(*is) ? rules::kRequiredWithDefaultAdded
                                   : rules::kRequiredAdded,
                {kRequired, name});
  }
  for (const auto& [name, is] : reader.properties) {
    if (pair.done()) return;
    if (writer.properties.find(name)) continue;
    const Cover cover = property_cover(pair, writer, name);
    const rules::NewPropertyRules& family =
        cover.open ? rules::kAddedToOpen : rules::kAddedToUnopen;
    judge_added(pair, {kProperties, name}, *is, cover, rules::kProperty,
                !reader.is_required(name) ? &family.optional
                : has_default(*is)        ? &family.required_with_default
                                          : &family.required);
  }
}

// Calls `both` for the names that each side has.
void compare_dependents(const TermPair& pair, const Properties& was, const Properties& is,
                        const Rule& added, const Rule& removed, const auto& both) {
  for (const auto& [name, written] : was) {
    const Place place{kDependencies, name};
    if (const Node* read = is.find(name))
      both(place, *written, *read);
    else
      pair.differ(removed, place);
  }
  for (const Property& dependent : is)
    if (!was.find(dependent.name)) pair.differ(added, {kDependencies, dependent.name});
}

void compare_dependencies(const TermPair& pair, const Node& writer, const Node& reader) {
  compare_dependents(pair, writer.dependent_required, reader.dependent_required,
                     rules::kDependencyArrayAdded, rules::kDependencyArrayRemoved,
                     [&](const Place& place, const Node& was, const Node& is) {
                       if (was.required == is.required) return;
                       if (std::ranges::includes(was.required, is.required))
                         return pair.differ(rules::kDependencyArrayNarrowed, place);
                       pair.differ(std::ranges::includes(is.required, was.required)
                                       ? rules::kDependencyArrayExtended
                                       : rules::kDependencyArrayChanged,
                                   place);
                     });
  compare_dependents(
      pair, writer.dependent_schemas, reader.dependent_schemas, rules::kDependencySchemaAdded,
      rules::kDependencySchemaRemoved,
      [&](const Place& place, const Node& was, const Node& is) { pair.descend(place, was, is); });
}

void compare_tuples(const TermPair& pair, const Node& writer, const Node& reader) {
  for (size_t i = 0; i < std::max(writer.tuple.size(), reader.tuple.size()) && !pair.done(); ++i) {
    const Place place{kPrefixItems, {}, i};
    if (i >= reader.tuple.size()) {
      judge_removed(pair, place, *writer.tuple[i], item_cover(pair, reader), rules::kItem);
    } else if (i < writer.tuple.size()) {
      pair.descend(place, *writer.tuple[i], *reader.tuple[i]);
    } else {
      const Cover cover = item_cover(pair, writer);
      judge_added(pair, place, *reader.tuple[i], cover, rules::kItem,
                  cover.open     ? &rules::kItemAddedToOpen
                  : cover.schema ? nullptr
                                 : &rules::kItemAddedToClosed);
    }
  }
}

}  // namespace

void compare_objects(const TermPair& pair) {
  const Node& writer = *pair.writer.node;
  const Node& reader = *pair.reader.node;
  compare_properties(pair, writer, reader);
  compare_dependencies(pair, writer, reader);
  compare_extras(pair, kAdditionalProperties, writer.additional_properties,
                 reader.additional_properties, rules::kAdditionalProperties);
  compare_extras(pair, kUnevaluatedProperties, writer.unevaluated_properties,
                 reader.unevaluated_properties, rules::kUnevaluatedProperties);
}

void compare_arrays(const TermPair& pair) {
  const Node& writer = *pair.writer.node;
  const Node& reader = *pair.reader.node;
  if (writer.has(kItems) && reader.has(kItems))
    pair.descend({kItems}, *writer.later_items, *reader.later_items);
  else if (writer.has(kItems) || reader.has(kItems))
    pair.differ(reader.has(kItems) ? rules::kSchemaAdded : rules::kSchemaRemoved, {kItems});
  compare_tuples(pair, writer, reader);
  compare_extras(pair, kAdditionalItems, additional_items(writer), additional_items(reader),
                 rules::kAdditionalItems);
  compare_extras(pair, kUnevaluatedItems, writer.unevaluated_items, reader.unevaluated_items,
                 rules::kUnevaluatedItems);
  if (writer.unique_items != reader.unique_items)
    pair.differ(reader.unique_items ? rules::kUniqueItemsAdded : rules::kUniqueItemsRemoved,
                {kUniqueItems});
}

}  // namespace cadastre::json_schema
