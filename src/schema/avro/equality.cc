#include "schema/avro/equality.h"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace cadastre::avro {
namespace {

class Equality {
 public:
  explicit Equality(bool docs_count) : docs_count_(docs_count) {}

  bool definitions(const Type& a, const Type& b) {
    return a.kind == b.kind && a.full_name == b.full_name && a.size == b.size &&
           a.symbols == b.symbols && a.default_symbol == b.default_symbol &&
           (!docs_count_ || a.is_error == b.is_error) && annotations(a, b) &&
           (!a.element || uses(a.element, b.element)) &&
           std::ranges::equal(a.branches, b.branches,
                              [&](const Type* x, const Type* y) { return uses(x, y); }) &&
           std::ranges::equal(a.fields, b.fields,
                              [&](const Field& x, const Field& y) { return fields(x, y); });
  }

  bool graphs(const Type& a, const Type& b) {
    if (!uses(&a, &b)) return false;
    std::unordered_set<std::string_view> seen;
    while (!named_.empty()) {
      const auto [x, y] = named_.back();
      named_.pop_back();
      if (seen.insert(x->full_name).second && !definitions(*x, *y)) return false;
    }
    return true;
  }

 private:
  bool uses(const Type* a, const Type* b) {
    if (a == b) return true;
    if (!a->is_named()) return definitions(*a, *b);
    named_.emplace_back(a, b);
    return a->full_name == b->full_name;
  }

  bool fields(const Field& a, const Field& b) {
    return a.name == b.name && a.order == b.order && a.default_value == b.default_value &&
           annotations(a, b) && uses(a.type, b.type);
  }

  bool annotations(const Annotated& a, const Annotated& b) const {
    return same_props(a, b) && (!docs_count_ || (a.doc == b.doc && same_aliases(a, b)));
  }

  const bool docs_count_;
  std::vector<std::pair<const Type*, const Type*>> named_;
};

}  // namespace

bool same_definition(const Type& a, const Type& b) { return Equality(false).definitions(a, b); }

bool equivalent(const Type& a, const Type& b) { return Equality(true).graphs(a, b); }

bool same_props(const Annotated& a, const Annotated& b) {
  return a.props.size() == b.props.size() && (a.props.empty() || Json(a.props) == Json(b.props));
}

bool same_aliases(const Annotated& a, const Annotated& b) {
  using Names = std::set<std::string_view>;
  return a.aliases == b.aliases ||
         Names(a.aliases.begin(), a.aliases.end()) == Names(b.aliases.begin(), b.aliases.end());
}

}  // namespace cadastre::avro
