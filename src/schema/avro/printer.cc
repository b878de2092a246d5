#include "schema/avro/printer.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "schema/avro/defaults.h"
#include "schema/avro/numbers.h"
#include "schema/avro/parser.h"

namespace cadastre::avro {
namespace {

// Sorted, but for a valid logical type, which leads.
Json::Object normalized_props(const Json::Object& props, const Logical& logical) {
  Json rest(props);
  rest.sort_keys();
  Json::Object result;
  const auto lead_with = [&](std::string_view key, Json value) {
    rest.erase(key);
    result.push_back({std::string(key), std::move(value)});
  };
  if (logical.family != Logical::Family::kNone) lead_with("logicalType", logical.name);
  if (logical.family == Logical::Family::kDecimal) {
    lead_with("precision", logical.precision);
    if (logical.scale != 0) lead_with("scale", logical.scale);
  }
  std::ranges::move(rest.as_object(), std::back_inserter(result));
  return result;
}

class Printer {
 public:
  Printer(const PrintOptions& options, std::string& out) : options_(options), out_(out) {
    for (const Document* reference : options.references)
      if (reference->root->is_named()) printed_.insert(reference->root->full_name);
  }

  bool too_deep() const { return too_deep_; }
  bool too_costly() const { return checker_.gave_up(); }

  void print_type(const Type& type, std::string_view space, int depth) {
    if (depth > options_.max_depth) {
      too_deep_ = true;
    } else if (type.is_named() && !printed_.insert(type.full_name).second) {
      print_use(type, space);
    } else if (is_primitive(type.kind) && type.props.empty()) {
      append_quoted(out_, keyword_of(type.kind));
    } else if (type.kind == Kind::kUnion) {
      print_list(type.branches, [&](const Type* branch) { print_type(*branch, space, depth + 1); });
    } else {
      print_object(type, space, depth);
    }
  }

 private:
  void print_key(std::string_view key) { out_.append(",\"").append(key).append("\":"); }

  void print_member(std::string_view key, std::string_view text) {
    print_key(key);
    append_quoted(out_, text);
  }

  void print_list(const auto& items, const auto& print_item) {
    out_ += '[';
    for (const auto& item : items) {
      if (&item != items.data()) out_ += ',';
      print_item(item);
    }
    out_ += ']';
  }

  void print_strings(std::string_view key, const std::vector<std::string>& strings) {
    print_key(key);
    print_list(strings, [&](const std::string& text) { append_quoted(out_, text); });
  }

  static std::string_view name_within(std::string_view full_name, std::string_view space) {
    const std::string_view name = short_name_of(full_name);
    return name_space_of(full_name) == space && !kind_of(name) ? name : full_name;
  }

  void print_use(const Type& type, std::string_view space) {
    const bool shadowed = type.name_space().empty() && !space.empty() &&
                          printed_.contains(std::string(space) + "." + type.full_name);
    append_quoted(out_, shadowed ? "." + type.full_name : name_within(type.full_name, space));
  }

  void print_object(const Type& type, std::string_view space, int depth) {
    out_ += "{\"type\":";
    append_quoted(out_, type.is_error && !options_.normalize ? "error" : keyword_of(type.kind));
    if (type.is_named()) {
      print_member("name", type.short_name());
      if (type.name_space() != space) print_member("namespace", type.name_space());
      if (type.doc && !(options_.normalize && type.doc->empty())) print_member("doc", *type.doc);
    }
    if (type.kind == Kind::kRecord) {
      print_key("fields");
      print_list(type.fields,
                 [&](const Field& field) { print_field(field, type.name_space(), depth); });
    } else if (type.kind == Kind::kEnum) {
      print_strings("symbols", type.symbols);
      if (type.default_symbol) print_member("default", *type.default_symbol);
    } else if (type.kind == Kind::kFixed) {
      print_key("size");
      out_ += std::to_string(type.size);
    } else if (type.element) {
      print_key(type.kind == Kind::kArray ? "items" : "values");
      print_type(*type.element, space, depth + 1);
    }
    print_props(type, type.logical);
    print_aliases(type, type.name_space());
    out_ += '}';
  }

  void print_field(const Field& field, std::string_view space, int depth) {
    out_ += "{\"name\":";
    append_quoted(out_, field.name);
    print_key("type");
    print_type(*field.type, space, depth + 1);
    if (field.doc) print_member("doc", *field.doc);
    if (field.default_value) print_default(field);
    if (!field.order.empty()) print_member("order", field.order);
    print_aliases(field, "");
    print_props(field, {});
    out_ += '}';
  }

  void print_default(const Field& field) {
    print_key("default");
    if (!options_.normalize) return field.default_value->dump_to(out_);
    Json value = *field.default_value;
    retype(*field.type, *field.default_value, value);
    value.sort_keys();
    value.dump_to(out_);
  }

  // Gives a whole number that stands for a float or double a fraction, unless that would round it.
  void retype(const Type& type, const Json& original, Json& copy) {
    constexpr int64_t kLargestExact = int64_t{1} << 53;
    if (type.kind == Kind::kUnion) {
      const int branch = checker_.branch_for(type, original);
      if (branch >= 0) retype(*type.branches[branch], original, copy);
    } else if (type.kind == Kind::kFloat || type.kind == Kind::kDouble) {
      const std::optional<int64_t> whole = original.to_integer();
      if (whole && *whole >= -kLargestExact && *whole <= kLargestExact)
        copy = java_double(static_cast<double>(*whole));
    } else if (type.kind == Kind::kArray && original.is_array()) {
      for (size_t i = 0; i < original.as_array().size(); ++i)
        retype(*type.element, original.as_array()[i], copy.as_array()[i]);
    } else if ((type.kind == Kind::kMap || type.kind == Kind::kRecord) && original.is_object()) {
      for (size_t i = 0; i < original.as_object().size(); ++i) {
        const Json::Member& member = original.as_object()[i];
        const int field = type.index.find(member.key);
        if (const Type* inner = field >= 0 ? type.fields[field].type : type.element)
          retype(*inner, member.value, copy.as_object()[i].value);
      }
    }
  }

  void print_props(const Annotated& owner, const Logical& logical) {
    const auto print_all = [&](const Json::Object& props) {
      for (const Json::Member& prop : props) {
        append_quoted(out_ += ',', prop.key);
        prop.value.dump_to(out_ += ':');
      }
    };
    if (options_.replaced_props && options_.replaced_props->contains(&owner))
      print_all(options_.replaced_props->at(&owner));
    else if (options_.normalize && !owner.props.empty())
      print_all(normalized_props(owner.props, logical));
    else
      print_all(owner.props);
  }

  void print_aliases(const Annotated& owner, std::string_view space) {
    if (owner.aliases.empty()) return;
    std::vector<std::string> aliases = owner.aliases;
    if (options_.normalize) std::ranges::sort(aliases, Utf16Less());
    // Without its dot, an alias that has no namespace would take the type's when read again.
    if (!space.empty())
      for (std::string& alias : aliases)
        alias = name_space_of(alias).empty() ? "." + alias : std::string(name_within(alias, space));
    print_strings("aliases", aliases);
  }

  const PrintOptions& options_;
  std::string& out_;
  std::unordered_set<std::string_view> printed_;
  DefaultChecker checker_{DefaultChecker::Fit::kLoose, DefaultChecker::kStepsForSchema};
  bool too_deep_ = false;
};

}  // namespace

Result<std::string> print(const Type& root, const PrintOptions& options, size_t size_hint) {
  std::string text;
  text.reserve(size_hint);
  Printer printer(options, text);
  printer.print_type(root, "", 1);
  if (printer.too_deep()) return nested_too_deep({}, options.max_depth);
  if (printer.too_costly())
    return Error{ErrorCode::kInvalidSchema, std::string(kDefaultsTooCostly)};
  return text;
}

}  // namespace cadastre::avro
