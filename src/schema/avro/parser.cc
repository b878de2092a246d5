#include "schema/avro/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "base/try.h"
#include "schema/avro/defaults.h"
#include "schema/avro/equality.h"
#include "schema/avro/numbers.h"

namespace cadastre::avro {
namespace {

constexpr std::string_view kTypeKeys[] = {"type",    "name",    "namespace", "doc",    "fields",
                                          "aliases", "symbols", "items",     "values", "size"};
constexpr std::string_view kFieldKeys[] = {"name", "type", "doc", "default", "order", "aliases"};

// A name with a dot brings its own namespace; a leading dot means none.
std::string qualified(std::string_view name, std::string_view space) {
  const size_t dot = name.rfind('.');
  if (dot == 0) return std::string(name.substr(1));
  if (dot != std::string_view::npos || space.empty()) return std::string(name);
  return std::string(space).append(1, '.').append(name);
}

std::optional<std::string> take_string(Json& object, std::string_view key) {
  Json* value = object.find(key);
  if (!value || !value->is_string()) return std::nullopt;
  return std::move(value->as_string());
}

// Reads the structure first and the names afterwards, since a use may precede its definition.
class Parser {
 public:
  Parser(std::string_view text, const ParseOptions& options) : text_(text), options_(options) {
    allowance_ = Allowance(options.strictness);
  }

  Result<void> import(const Document& dependency) {
    for (const Type* type : dependency.named) {
      const Type* first = names_.try_emplace(type->full_name, type).first->second;
      if (first != type && !same_definition(*first, *type))
        return Error{ErrorCode::kInvalidSchema,
                     fmt::format("two references define {} differently; refer to one version of it",
                                 quote(type->full_name))};
    }
    return {};
  }

  Result<void> read_structure() {
    // A record takes three levels of JSON, and a default lies deeper still.
    const int json_depth = 4 * options_.max_depth;
    Result<Json> json = parse_json(text_, {.comments = true,
                                           .max_depth = json_depth,
                                           .error_code = ErrorCode::kInvalidSchema,
                                           .most_tokens = allowance_.most_tokens()});
    if (json) return read_type(*json, "", 1, document_->root);
    if (json.error().message.ends_with(fmt::format("limit of {} levels", json_depth)))
      return nested_too_deep(json.error().position, options_.max_depth);
    return std::move(json).error();
  }

  Result<std::unique_ptr<Document>> link() {
    for (const Use& use : early_uses_) {
      *use.slot = find(use.name, use.space);
      if (*use.slot) continue;
      return fail(use.token,
                  fmt::format("unknown type {}; check its spelling, define it, or add a reference "
                              "to the schema that does",
                              quote(qualified(use.name, use.space))));
    }
    for (const auto& type : document_->types)
      if (type->kind == Kind::kUnion) TRY(index_branches(*type));
    for (const Type* repeat : repeats_) {
      if (same_definition(*names_.at(repeat->full_name), *repeat)) continue;
      return fail(repeat->token, fmt::format("{} is already defined differently; use it by name, "
                                             "or rename one of the two",
                                             quote(repeat->full_name)));
    }
    if (options_.strictness == Strictness::kNew) TRY(check_defaults());
    return std::move(document_);
  }

  Survey survey() const {
    Survey survey;
    for (const Type* type : document_->named) survey.provides.push_back(type->full_name);
    const JsonPositions positions(text_);
    std::unordered_set<std::string> listed;
    for (const Use& use : early_uses_) {
      std::string name = qualified(use.name, use.space);
      if (!find(use.name, use.space) && listed.insert(name).second)
        survey.needs.push_back({std::move(name), positions.of_token(use.token).line});
    }
    return survey;
  }

 private:
  struct Use {
    std::string name;
    std::string_view space;
    uint32_t token;
    const Type** slot;
  };

  Error fail(uint32_t token, std::string_view cause) const {
    return error_at(ErrorCode::kInvalidSchema, JsonPositions(text_).of_token(token), cause);
  }

  Result<void> check_allowance(uint32_t token) const {
    if (allowance_.exceeded()) return fail(token, allowance_.complaint());
    return {};
  }

  Result<void> add_part(size_t name_bytes, uint32_t token) const {
    allowance_.add_part(name_bytes);
    return check_allowance(token);
  }

  Result<Json*> require(Json& object, std::string_view key, std::string_view owner,
                        std::optional<Json::Kind> kind = {}) const {
    Json* value = object.find(key);
    if (!value) return fail(object.token(), fmt::format("this {} needs \"{}\"", owner, key));
    if (!kind || value->kind() == *kind) return value;
    return fail(value->token(), fmt::format("the \"{}\" of this {} must be {}, not {}", key, owner,
                                            kind == Json::Kind::kArray ? "an array" : "a string",
                                            value->kind_name()));
  }

  Result<void> check_name(std::string_view name, std::string_view role, uint32_t token) const {
    if (options_.strictness == Strictness::kStored && !name.empty()) return {};
    const auto is_digit = [](unsigned char c) { return c >= '0' && c <= '9'; };
    const auto is_allowed = [&](unsigned char c) {
      return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
             (c >= 0x80 && options_.strictness != Strictness::kNew);
    };
    if (!name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_allowed)) return {};
    return fail(token, fmt::format("{} is not a valid {}; use only A-Z, a-z, digits and _, and do "
                                   "not start with a digit",
                                   quote(name), role));
  }

  const Type* find(std::string_view name, std::string_view space) const {
    auto found = names_.find(qualified(name, space));
    if (found == names_.end()) found = names_.find(name);
    return found == names_.end() ? nullptr : found->second;
  }

  Type& add_type(Kind kind, const Json& json, const Type*& slot) {
    Type& type = *document_->types.emplace_back(std::make_unique<Type>());
    type.kind = kind;
    type.token = json.token();
    type.document = document_.get();
    slot = &type;
    return type;
  }

  // `slot` must stay where it is until link().
  Result<void> read_type(Json& json, std::string_view space, int depth, const Type*& slot) {
    if (depth > options_.max_depth)
      return nested_too_deep(JsonPositions(text_).of(json), options_.max_depth);
    if (json.is_object()) return read_object(json, space, depth, slot);
    if (json.is_string()) return read_use(json, space, slot);
    if (!json.is_array())
      return fail(json.token(),
                  fmt::format("a type is a name in quotes, an object or an array, not {}",
                              json.kind_name()));
    TRY(add_part(0, json.token()));
    Type& type = add_type(Kind::kUnion, json, slot);
    type.branches.resize(json.as_array().size());
    for (size_t i = 0; i < type.branches.size(); ++i)
      TRY(read_type(json.as_array()[i], space, depth + 1, type.branches[i]));
    return {};
  }

  Result<void> read_use(const Json& json, std::string_view space, const Type*& slot) {
    const std::optional<Kind> kind = kind_of(json.as_string());
    if (kind && is_primitive(*kind)) {
      slot = &bare_primitive(*kind);
      return {};
    }
    slot = find(json.as_string(), space);
    if (!slot) early_uses_.push_back({json.as_string(), space, json.token(), &slot});
    allowance_.add_bytes(space.size() + json.as_string().size());
    return check_allowance(json.token());
  }

  Result<void> read_object(Json& json, std::string_view space, int depth, const Type*& slot) {
    const Json& keyword = *TRY(require(json, "type", "schema", Json::Kind::kString));
    const bool is_error = keyword.as_string() == "error";
    const std::optional<Kind> kind = is_error ? Kind::kRecord : kind_of(keyword.as_string());
    if (!kind || kind == Kind::kUnion) return read_use(keyword, space, slot);
    Type& type = add_type(*kind, json, slot);
    type.is_error = is_error;
    if (type.is_named()) TRY(read_name(json, space, type, slot));
    TRY(add_part(type.full_name.size(), json.token()));
    if (kind == Kind::kRecord) TRY(read_fields(json, depth, type));
    if (kind == Kind::kEnum) TRY(read_symbols(json, type));
    if (kind == Kind::kFixed) TRY(read_size(json, type));
    if (kind == Kind::kArray || kind == Kind::kMap) {
      Json& element = *TRY(require(json, kind == Kind::kArray ? "items" : "values", type.label()));
      TRY(read_type(element, space, depth + 1, type.element));
    }
    take_props(json, kTypeKeys, type);
    type.logical = logical_type_of(type);
    return {};
  }

  Result<void> read_name(Json& json, std::string_view space, Type& type, const Type*& slot) {
    const Json& name = *TRY(require(json, "name", keyword_of(type.kind), Json::Kind::kString));
    const std::optional<std::string> own_space = take_string(json, "namespace");
    type.full_name = qualified(name.as_string(), own_space ? *own_space : space);
    TRY(check_name(type.short_name(), "type name", name.token()));
    if (options_.strictness == Strictness::kNew && !type.name_space().empty())
      for (const std::string_view part : split(type.name_space(), '.'))
        TRY(check_name(part, "part of a namespace",
                       own_space ? json.find("namespace")->token() : name.token()));
    if (const auto kind = kind_of(type.full_name); kind && is_primitive(*kind))
      return fail(name.token(), fmt::format("{} is a primitive type; choose another name",
                                            quote(type.full_name)));
    slot = names_.try_emplace(type.full_name, &type).first->second;
    (slot == &type ? document_->named : repeats_).push_back(&type);
    type.doc = take_string(json, "doc");
    return read_aliases(json, type.name_space(), type);
  }

  // A field's aliases have no namespace.
  Result<void> read_aliases(const Json& json, std::optional<std::string_view> space,
                            Annotated& owner) const {
    const Json* aliases = json.find("aliases");
    if (!aliases) return {};
    if (!aliases->is_array() || !std::ranges::all_of(aliases->as_array(), &Json::is_string))
      return fail(aliases->token(), "\"aliases\" must be an array of strings");
    std::unordered_set<std::string> seen;
    for (const Json& alias : aliases->as_array()) {
      std::string name = space ? qualified(alias.as_string(), *space) : alias.as_string();
      TRY(add_part(name.size(), alias.token()));
      if (seen.insert(name).second) owner.aliases.push_back(std::move(name));
    }
    return {};
  }

  static void take_props(Json& json, std::span<const std::string_view> structural,
                         Annotated& owner) {
    for (Json::Member& member : json.as_object()) {
      if (std::ranges::find(structural, member.key) != structural.end()) continue;
      respell_numbers(member.value);
      owner.props.push_back(std::move(member));
    }
  }

  Result<void> read_fields(Json& json, int depth, Type& record) {
    Json::Array& fields = TRY(require(json, "fields", "record", Json::Kind::kArray))->as_array();
    for (const Json& field : fields) TRY(add_part(record.full_name.size(), field.token()));
    record.fields.resize(fields.size());
    record.index.reserve(fields.size());
    for (size_t i = 0; i < fields.size(); ++i) {
      Field& field = record.fields[i];
      TRY(read_field(fields[i], record.name_space(), depth, field));
      record.index.add(field.name, static_cast<int>(i));
      if (!field.default_value) ++record.fields_without_default;
    }
    if (const auto* repeat = record.index.finish())
      return fail(record.fields[repeat->second].token,
                  fmt::format("{} has two fields named {}; rename or remove one",
                              quote(record.full_name), quote(repeat->first)));
    return {};
  }

  Result<void> read_field(Json& json, std::string_view space, int depth, Field& field) {
    if (!json.is_object())
      return fail(json.token(), "a field must be an object with \"name\" and \"type\"");
    Json& name = *TRY(require(json, "name", "field", Json::Kind::kString));
    TRY(check_name(name.as_string(), "field name", name.token()));
    field.name = std::move(name.as_string());
    field.token = json.token();
    field.doc = take_string(json, "doc");
    Json& type = *TRY(require(json, "type", "field"));
    field.type_token = type.token();
    TRY(read_type(type, space, depth + 1, field.type));
    if (Json* value = json.find("default")) TRY(read_default(*value, field));
    if (const Json* order = json.find("order")) TRY(read_order(*order, field));
    TRY(read_aliases(json, std::nullopt, field));
    take_props(json, kFieldKeys, field);
    return {};
  }

  Result<void> read_default(Json& value, Field& field) const {
    const uint32_t token = value.token();
    respell_numbers(value);
    const bool is_real =
        field.type && (field.type->kind == Kind::kFloat || field.type->kind == Kind::kDouble);
    if (is_real && value.is_string()) {
      const std::optional<double> number = parse_number<double>(trim(value.as_string()));
      if (!number) return bad_default(field, token);
      value = java_double(*number);
      value.set_token(token);
    }
    field.default_value = std::move(value);
    return {};
  }

  Result<void> read_order(const Json& order, Field& field) const {
    const std::string word = order.is_string() ? to_lower(order.as_string()) : "";
    for (const std::string_view known : {"descending", "ignore"})
      if (word == known) field.order = known;
    if (!field.order.empty() || word == "ascending") return {};
    return fail(order.token(), R"("order" must be "ascending", "descending" or "ignore")");
  }

  Result<void> read_symbols(Json& json, Type& type) const {
    Json::Array& symbols = TRY(require(json, "symbols", "enum", Json::Kind::kArray))->as_array();
    type.symbols.reserve(symbols.size());
    for (Json& symbol : symbols) {
      if (!symbol.is_string()) return fail(symbol.token(), "a symbol must be a string");
      TRY(check_name(symbol.as_string(), "symbol", symbol.token()));
      const int position = static_cast<int>(type.symbols.size());
      type.index.add(type.symbols.emplace_back(std::move(symbol.as_string())), position);
    }
    if (const auto* repeat = type.index.finish())
      return fail(symbols[repeat->second].token(),
                  fmt::format("the symbol {} appears twice; remove one", quote(repeat->first)));
    type.default_symbol = take_string(json, "default");
    if (type.default_symbol && type.index.find(*type.default_symbol) < 0)
      return fail(json.find("default")->token(),
                  fmt::format("the default {} must be one of the symbols of {}",
                              quote(*type.default_symbol), quote(type.full_name)));
    json.erase("default");
    return {};
  }

  Result<void> read_size(Json& json, Type& type) const {
    const Json& size = *TRY(require(json, "size", "fixed"));
    const int64_t bytes = size.to_integer().value_or(-1);
    if (bytes < 0 || bytes > INT32_MAX)
      return fail(size.token(), "\"size\" must be an integer from 0 to 2147483647");
    type.size = bytes;
    return {};
  }

  Result<void> index_branches(Type& type) const {
    type.index.reserve(type.branches.size());
    for (int i = 0; const Type* branch : type.branches) {
      if (branch->kind == Kind::kUnion)
        return fail(branch->token, "a union cannot hold a union directly; merge their branches");
      if (branch->is_named()) type.other_names.add(branch->short_name(), i);
      for (const std::string& alias : branch->aliases) {
        TRY(add_part(alias.size(), type.token));
        type.other_names.add(alias, i);
      }
      type.index.add(branch->label(), i++);
    }
    type.other_names.finish();
    if (const auto* repeat = type.index.finish())
      return fail(type.token, fmt::format("this union has two branches of type {}; remove one",
                                          quote(repeat->first)));
    return {};
  }

  Error bad_default(const Field& field, uint32_t token) const {
    return fail(token, fmt::format("the default of field {} is not a value of its type, {}; change "
                                   "the default or the type",
                                   quote(field.name), describe(*field.type)));
  }

  Result<void> check_defaults() const {
    DefaultChecker checker(DefaultChecker::Fit::kLoose, DefaultChecker::kStepsForSchema);
    for (const auto& type : document_->types)
      for (const Field& field : type->fields)
        if (field.default_value && !checker.fits(*field.type, *field.default_value))
          return checker.gave_up() ? fail(field.default_value->token(), kDefaultsTooCostly)
                                   : bad_default(field, field.default_value->token());
    return {};
  }

  const std::string_view text_;
  const ParseOptions options_;
  std::unique_ptr<Document> document_ = std::make_unique<Document>();
  Allowance& allowance_ = document_->allowance;
  std::unordered_map<std::string_view, const Type*> names_;
  std::vector<Use> early_uses_;
  std::vector<const Type*> repeats_;
};

}  // namespace

Result<std::unique_ptr<Document>> parse_document(std::string_view text,
                                                 std::span<const Document* const> dependencies,
                                                 const ParseOptions& options) {
  Parser parser(text, options);
  for (const Document* dependency : dependencies) TRY(parser.import(*dependency));
  TRY(parser.read_structure());
  return parser.link();
}

Result<Survey> survey_document(std::string_view text) {
  Parser parser(text, {.strictness = Strictness::kStored});
  TRY(parser.read_structure());
  return parser.survey();
}

Error nested_too_deep(Position position, int limit) {
  const std::string cause =
      fmt::format("the schema is nested deeper than the limit of {} levels", limit);
  if (position.line == 0) return {ErrorCode::kInvalidSchema, cause};
  return error_at(ErrorCode::kInvalidSchema, position, cause);
}

}  // namespace cadastre::avro
