#include <fmt/core.h>

#include <algorithm>

#include "schema/json/document.h"
#include "schema/json/resolver.h"
#include "schema/json/uri.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;

std::vector<std::string_view> sorted_names(const Json& list) {
  std::vector<std::string_view> names;
  for (const Json& name : list.as_array()) names.emplace_back(name.as_string());
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

// Recursion follows only the nesting of the text, which is bounded. References wait in a queue.
class Loader {
 public:
  Loader(Document& document, std::span<const NamedDocument> references, bool tolerant)
      : document_(document), resolver_(document, references), tolerant_(tolerant) {}

  Result<void> run() {
    document_.root = node_for(document_.json, document_.resources.front());
    for (Resource& resource : document_.resources)
      for (auto& [name, anchor] : resource.dynamic_anchors)
        anchor.second = node_for(*anchor.first, resource);
    for (; !links_.empty() && !error_; links_.pop_front()) link(links_.front());
    if (error_) return std::move(*error_);
    return {};
  }

 private:
  struct Link {
    Node* node;
    Keyword keyword;
    const Json* reference;
    // The reference in our own text through which this one was reached.
    const Json* origin;
  };

  void refuse(const Node& node, const Json& value, std::string_view cause) {
    if (tolerant_ || error_) return;
    const Document& holder = *node.resource->document;
    error_ = holder.error(value, cause);
    if (&holder != &document_)
      error_ = document_.error(*origin_, fmt::format("in the schema that {} leads to, {}",
                                                     excerpt(*origin_), error_->message));
  }

  // Once it says no, the error is set and what is loaded no longer matters.
  bool within_allowance(const Node& node) {
    if (!document_.allowance.exceeded()) return true;
    if (!error_) refuse(node, *node.source, document_.allowance.complaint());
    return false;
  }

  void link(const Link& link) {
    Node& node = *link.node;
    origin_ = link.origin;
    const std::string& reference = link.reference->as_string();
    if (!reference.starts_with('#')) document_.allowance.add_bytes(node.resource->uri.size());
    if (!within_allowance(node)) return;
    const auto target = resolver_.resolve(reference, *node.resource);
    if (!target) {
      node.missing_ref = reference;
      return refuse(node, *link.reference, target.error().message);
    }
    const Node* found = node_for(*target->schema, *target->resource);
    node.children.push_back(found);
    (link.keyword == kRef ? node.ref : node.dynamic_ref) = found;
    const auto& anchors = target->resource->dynamic_anchors;
    if (const auto anchor = anchors.find(Reference(reference).fragment);
        link.keyword != kRef && anchor != anchors.end())
      node.dynamic_anchor = &anchor->first;
  }

  const Node* node_for(const Json& schema, const Resource& around) {
    if (error_) return &document_.nodes.front();
    const Document& holder = *around.document;
    if (&holder != &document_)
      if (const auto made = holder.node_by_source.find(&schema);
          made != holder.node_by_source.end())
        return made->second;
    const auto [entry, is_new] = document_.node_by_source.try_emplace(&schema);
    if (!is_new) return entry->second;
    Node& node = document_.nodes.emplace_back();
    entry->second = &node;
    node.source = &schema;
    const auto own = holder.resource_by_root.find(&schema);
    node.resource = own == holder.resource_by_root.end() ? &around : own->second;
    document_.allowance.add_part();
    if (!within_allowance(node)) return &node;
    if (schema.is_object()) {
      read_keywords(node, holder.draft);
    } else if (schema.is_bool()) {
      node.never = !schema.as_bool();
      node.digest = node.never ? 1 : 0;
    } else {
      refuse(node, schema,
             fmt::format("expected {}, but found {}", describe_shape(Shape::kSchema),
                         schema.kind_name()));
    }
    return &node;
  }

  void read_keywords(Node& node, Draft draft) {
    const bool ref_alone = draft <= Draft::k7 && node.written("$ref");
    for (const auto& [name, value] : node.source->as_object()) {
      const KeywordInfo* info = find_keyword(name, draft);
      if (!info || info->keyword == kDefinitions || (ref_alone && info->keyword != kRef)) continue;
      if (!has_shape(value, info->shape) ||
          (info->shape == Shape::kCount && type_of(value) != kInteger)) {
        refuse(node, value, shape_fault(*info, value, draft));
        continue;
      }
      if (info->keyword < kRef) continue;
      node.keywords |= Node::bit(info->keyword);
      if (info->applies_to != kAnyType) node.implied_types |= info->applies_to;
      node.digest = mix(node.digest, name);
      if (info->shape < Shape::kSchema)
        read_value(node, *info, value);
      else
        read_subschemas(node, *info, value);
    }
    settle_items(node);
  }

  static std::string shape_fault(const KeywordInfo& info, const Json& value, Draft draft) {
    std::string_view hint;
    if (info.keyword == kRequired && value.is_bool())
      hint = "; list the name under \"required\" in the enclosing object";
    if (info.keyword == kItems && value.is_array() && draft == Draft::k2020)
      hint = "; draft 2020-12 writes a tuple as \"prefixItems\"";
    if (info.shape == Shape::kNumeric && value.is_bool() && info.first == Draft::k6)
      hint = "; write the bound itself, or declare draft 4 in \"$schema\"";
    return fmt::format("\"{}\" must be {}, not {}{}", info.name, describe_shape(info.shape),
                       excerpt(value), hint);
  }

  void read_value(Node& node, const KeywordInfo& info, const Json& value) {
    node.digest = mix(node.digest, value.is_string() ? value.as_string() : value.dump());
    switch (info.keyword) {
      case kRef:
      case kDynamicRef:
      case kRecursiveRef:
        links_.push_back({&node, info.keyword, &value,
                          node.resource->document == &document_ ? &value : origin_});
        return;
      case kType:
        return read_types(node, value);
      case kEnum:
        node.enumeration = value_set(value.as_array().data(), value.as_array().size());
        return;
      case kConst:
        node.constant = value_set(&value, 1);
        return;
      case kPattern:
        node.pattern = pattern(node, value.as_string(), value);
        return;
      case kFormat:
        return;
      case kUniqueItems:
        node.unique_items = value.as_bool();
        return;
      case kRequired:
        node.required = sorted_names(value);
        return;
      default:
        return read_bound(node, info.keyword, value);
    }
  }

  void read_types(Node& node, const Json& value) {
    node.types = 0;
    for (const Json& name : value.is_array() ? std::span(value.as_array()) : std::span(&value, 1)) {
      const Types types = type_named(name.as_string());
      node.types |= types != 0 ? types : kAnyType;
      if (types == 0)
        refuse(node, name,
               fmt::format("{} is not a type; use object, array, string, number, integer, boolean "
                           "or null",
                           excerpt(name)));
    }
  }

  void read_bound(Node& node, Keyword keyword, const Json& value) {
    const Json* number = &value;
    // In draft 4 the exclusive keywords are flags on the inclusive ones.
    if (value.is_bool())
      number = value.as_bool() ? node.written(keyword == kExclusiveMaximum ? "maximum" : "minimum")
                               : nullptr;
    if (!number || !number->is_number()) return;
    Decimal bound(number->as_digits());
    if (keyword == kMultipleOf &&
        (bound.is_zero() || bound.significant_digits() > Decimal::kMaxDivisorDigits))
      return refuse(node, value,
                    fmt::format("\"multipleOf\" must not be zero or have more than {} digits",
                                Decimal::kMaxDivisorDigits));
    node.bounds.push_back({keyword, std::move(bound)});
  }

  void read_subschemas(Node& node, const KeywordInfo& info, const Json& value) {
    std::vector<const Node*> listed;
    std::vector<Property> named;
    for_subschemas(info, value, [&](const Json& schema, const std::string* key, int) {
      const Node* child = node_for(schema, *node.resource);
      node.children.push_back(child);
      node.digest = mix(key ? mix(node.digest, *key) : node.digest, child->digest);
      if (key)
        named.push_back({*key, child});
      else
        listed.push_back(child);
    });
    node.digest = mix(node.digest, value.kind_name());
    switch (info.keyword) {
      case kProperties:
        return node.properties.assign(std::move(named));
      case kPatternProperties:
        for (const auto& [text, schema] : named)
          node.pattern_properties.push_back({pattern(node, text, *schema->source), schema});
        return;
      case kDependencies:
        if (info.shape != Shape::kNamesMap) node.dependent_schemas.assign(std::move(named));
        if (info.shape != Shape::kSchemaMap) read_dependent_names(node, value);
        return;
      default:
        if (value.is_array())
          node.*list_field(info.keyword) = std::move(listed);
        else if (info.keyword != kAdditionalItems || follows_item_list(node))
          node.*schema_field(info.keyword) = listed.front();
    }
  }

  static bool follows_item_list(const Node& node) {
    const Json* items = node.written("items");
    return items && items->is_array();
  }

  static std::vector<const Node*> Node::*list_field(Keyword keyword) {
    if (keyword == kAllOf) return &Node::all_of;
    if (keyword == kAnyOf) return &Node::any_of;
    return keyword == kOneOf ? &Node::one_of : &Node::tuple;
  }

  static const Node* Node::*schema_field(Keyword keyword) {
    constexpr std::pair<Keyword, const Node * Node::*> kFields[] = {
        {kNot, &Node::negated},
        {kIf, &Node::condition},
        {kThen, &Node::then},
        {kElse, &Node::otherwise},
        {kUnevaluatedItems, &Node::unevaluated_items},
        {kContains, &Node::contains},
        {kAdditionalProperties, &Node::additional_properties},
        {kUnevaluatedProperties, &Node::unevaluated_properties},
        {kPropertyNames, &Node::property_names}};
    for (const auto& [candidate, field] : kFields)
      if (candidate == keyword) return field;
    return &Node::later_items;
  }

  // Gives the spellings of a tuple in the different drafts the same keywords.
  static void settle_items(Node& node) {
    if (!node.has(kItems) && !node.has(kPrefixItems) && !node.has(kAdditionalItems)) return;
    const bool is_tuple = node.has(kPrefixItems) || follows_item_list(node);
    node.keywords &= ~(Node::bit(kItems) | Node::bit(kAdditionalItems));
    if (is_tuple) node.keywords |= Node::bit(kPrefixItems);
    if (node.later_items) node.keywords |= Node::bit(is_tuple ? kAdditionalItems : kItems);
  }

  void read_dependent_names(Node& node, const Json& value) {
    std::vector<Property> dependents;
    for (const auto& [name, names] : value.as_object()) {
      if (!names.is_array()) continue;
      document_.allowance.add_part();
      if (!within_allowance(node)) return;
      Node& needs = document_.nodes.emplace_back();
      needs.keywords = Node::bit(kRequired);
      needs.required = sorted_names(names);
      dependents.push_back({name, &needs});
      node.digest = mix(mix(node.digest, name), names.dump());
    }
    node.dependent_required.assign(std::move(dependents));
  }

  const ValueSet* value_set(const Json* first, size_t count) {
    ValueSet& set = document_.value_sets.emplace_back();
    set.assign(first, count);
    return &set;
  }

  const Pattern* pattern(const Node& node, std::string_view text, const Json& place) {
    if (error_) return nullptr;
    const auto [entry, is_new] = document_.patterns.try_emplace(text, text);
    const Pattern& made = entry->second;
    if (is_new) document_.allowance.add_bytes(made.compiled_bytes());
    if (!within_allowance(node)) return nullptr;
    if (!made.fault().empty())
      refuse(node, place,
             fmt::format("{} is not a regular expression: {}", excerpt(text), made.fault()));
    return &made;
  }

  Document& document_;
  Resolver resolver_;
  const bool tolerant_;
  std::deque<Link> links_;
  const Json* origin_ = nullptr;
  std::optional<Error> error_;
};

}  // namespace

Result<void> load(Document& document, std::span<const NamedDocument> references, bool tolerant) {
  return Loader(document, references, tolerant).run();
}

}  // namespace cadastre::json_schema
