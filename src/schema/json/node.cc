#include "schema/json/node.h"

#include <algorithm>

#include "schema/json/document.h"

namespace cadastre::json_schema {

using enum Keyword;

size_t Bound::count() const {
  constexpr size_t kHuge = size_t{1} << 40;
  if (value.is_negative()) return 0;
  return value > Decimal(kHuge) ? kHuge : static_cast<size_t>(value.approximate());
}

bool Bound::is_upper() const {
  return keyword == kMaximum || keyword == kExclusiveMaximum || keyword == kMaxLength ||
         keyword == kMaxItems || keyword == kMaxContains || keyword == kMaxProperties;
}

bool Bound::is_exclusive() const {
  return keyword == kExclusiveMaximum || keyword == kExclusiveMinimum;
}

bool Bound::admits(const Decimal& measure) const {
  if (keyword == kMultipleOf) return measure.is_multiple_of(value);
  if (measure == value) return !is_exclusive();
  return (measure < value) == is_upper();
}

void Properties::assign(std::vector<Property> properties) {
  in_order_ = properties;
  by_name_ = std::move(properties);
  std::ranges::sort(by_name_, {}, &Property::name);
}

const Node* Properties::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(by_name_, name, {}, &Property::name);
  return found != by_name_.end() && found->name == name ? found->schema : nullptr;
}

const Bound* Node::bound(Keyword keyword) const {
  for (const Bound& candidate : bounds)
    if (candidate.keyword == keyword) return &candidate;
  return nullptr;
}

bool Node::is_required(std::string_view name) const {
  return std::binary_search(required.begin(), required.end(), name);
}

size_t Node::least_contained() const {
  if (!contains) return 0;
  const Bound* least = bound(kMinContains);
  return least ? least->count() : 1;
}

const Json* Node::written(Keyword keyword) const {
  if (!source || !source->is_object()) return nullptr;
  for (const auto& [name, value] : source->as_object())
    if (const KeywordInfo* info = find_keyword(name, resource->document->draft);
        info && info->keyword == keyword)
      return &value;
  return nullptr;
}

const Node* Node::only_ref() const {
  const uint64_t checks = keywords & ~(bit(kRef) - 1);
  if (checks == bit(kRef)) return ref;
  return checks == bit(kDynamicRef) || checks == bit(kRecursiveRef) ? dynamic_ref : nullptr;
}

}  // namespace cadastre::json_schema
