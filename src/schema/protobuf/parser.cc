#include "schema/protobuf/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/json.h"
#include "base/text.h"
#include "schema/protobuf/option_value.h"
#include "schema/protobuf/scanner.h"

namespace cadastre::proto {
namespace {

enum class Within { kMessage, kOneof, kExtend };

class Parser {
 public:
  Parser(std::string_view text, int max_depth, size_t most_tokens)
      : in_(text, most_tokens), max_depth_(max_depth) {}

  Result<std::unique_ptr<File>> parse() {
    if (in_.accept_word("syntax")) syntax();
    while (!in_.at_end()) file_statement();
    if (in_.error()) return *in_.error();
    return std::move(file_);
  }

 private:
  void syntax() {
    in_.expect('=');
    const Place place = in_.place();
    file_->syntax = in_.string("\"proto2\" or \"proto3\"");
    if (file_->syntax != "proto2" && file_->syntax != "proto3")
      in_.fail(place, "the syntax must be \"proto2\" or \"proto3\", not " + quote(file_->syntax));
    in_.expect(';');
  }

  void file_statement() {
    const Place place = in_.place();
    if (in_.accept(';') || definition(*file_) || option_statement(file_->options)) return;
    if (in_.accept_word("import")) return import(place);
    if (in_.accept_word("package")) return package(place);
    if (in_.accept_word("service")) return service();
    if (in_.accept_word("syntax"))
      return in_.fail(place, "\"syntax\" must be the first statement, and appear once");
    if (in_.accept_word("edition"))
      return in_.fail(place, "editions are not supported; write syntax = \"proto3\" or \"proto2\"");
    in_.fail_expecting("message, enum, import, package, option, extend or service");
  }

  void package(Place place) {
    if (!file_->package.empty()) in_.fail(place, "a file can have only one package");
    file_->package = in_.word("the package's name");
    file_->package_place = place;
    in_.expect(';');
  }

  void import(Place place) {
    const bool weak = in_.accept_word("weak");
    const bool is_public = !weak && in_.accept_word("public");
    std::string path = in_.string("the path to import, in quotes");
    in_.expect(';');
    if (!weak) file_->imports.push_back({std::move(path), is_public, place.line});
  }

  // Each of these reads its statement if that is next, and says whether it did.

  bool definition(Scope& scope) {
    if (in_.accept_word("message")) {
      Message& message = scope.messages.emplace_back();
      read_name(message, "the message's name");
      message_body(message);
    } else if (in_.accept_word("enum")) {
      enumeration(scope.enums.emplace_back());
    } else if (in_.accept_word("extend")) {
      Extend& extend = scope.extends.emplace_back();
      extend.target = type_name("the message to extend");
      block([&] { field(extend.fields.emplace_back(), Within::kExtend); });
    } else {
      return false;
    }
    return true;
  }

  bool option_statement(Options& options) {
    if (!in_.accept_word("option")) return false;
    options.push_back(option());
    in_.expect(';');
    return true;
  }

  bool ranges_statement(std::string_view keyword, std::vector<Ranges>& statements, int max) {
    if (!in_.accept_word(keyword)) return false;
    const bool reserves = keyword == "reserved";
    Ranges& ranges = statements.emplace_back();
    do {
      Ranges::Item& item = ranges.items.emplace_back();
      if (reserves && in_.at_string()) {
        item.name = in_.string("a name");
        continue;
      }
      item.first = item.last = integer(reserves ? "a number, or a name in quotes" : "a number");
      item.written_with_to = in_.accept_word("to");
      if (item.written_with_to) item.last = in_.accept_word("max") ? max : integer("a number");
    } while (in_.accept(','));
    if (!reserves) bracketed_options(ranges.options);
    in_.expect(';');
    return true;
  }

  void message_body(Message& message) {
    block([&] {
      if (definition(message) || option_statement(message.options) ||
          ranges_statement("reserved", message.reserved, kMaxFieldNumber) ||
          ranges_statement("extensions", message.extension_ranges, kMaxFieldNumber))
        return;
      if (in_.accept_word("oneof")) return oneof(message);
      field(message.fields.emplace_back(), Within::kMessage);
    });
    const Value* map_entry = find_option(message.options, "map_entry");
    message.is_map_entry = map_entry && map_entry->text == "true";
  }

  void oneof(Message& message) {
    Oneof& oneof = message.oneofs.emplace_back();
    read_name(oneof, "the oneof's name");
    block([&] {
      if (option_statement(oneof.options)) return;
      Field& member = message.fields.emplace_back();
      member.oneof = static_cast<int>(message.oneofs.size()) - 1;
      field(member, Within::kOneof);
    });
  }

  void field(Field& field, Within within) {
    const Place start = in_.place();
    for (const Label label : {Label::kOptional, Label::kRequired, Label::kRepeated})
      if (field.label == Label::kNone && in_.accept_word(name_of(label))) field.label = label;
    field.type = type_name("a field's type");
    if (field.type.name == "map" && in_.accept('<')) map_entry(field);
    read_name(field, "the field's name");
    in_.expect('=');
    field.number = integer("the field's number");
    bracketed_options(field.options);
    if (field.type.name == "group" && in_.peek() == '{') {
      group(field);
    } else {
      in_.expect(';');
    }
    if (field.form == Form::kMap) field.body->name = map_entry_name(field.name);
    for (Option& option : field.options) {
      if (option.name == "default" && is_text(field.type.scalar) &&
          option.value.kind == Value::Kind::kWord)
        option.value.kind = Value::Kind::kString;
    }
    if (const char* fault = label_fault(field, within))
      in_.fail(start, fmt::format("field \"{}\" {}", field.name, fault));
  }

  const char* label_fault(const Field& field, Within within) const {
    const bool labelled = field.label != Label::kNone;
    if (field.form == Form::kMap) {
      if (within != Within::kMessage)
        return "is a map, which a oneof or an extension cannot be; wrap it in a message";
      return labelled ? "is a map, which takes no label; remove the label" : nullptr;
    }
    if (within == Within::kOneof)
      return labelled ? "is in a oneof, where fields take no label; remove the label" : nullptr;
    if (file_->is_proto3())
      return field.label == Label::kRequired ? "cannot be required in proto3; remove the label"
                                             : nullptr;
    return labelled ? nullptr
                    : "needs a label in proto2; write optional, required or repeated before it, "
                      "or start the file with syntax = \"proto3\";";
  }

  static Message& add_body(Field& field, Form form) {
    field.body = std::make_unique<Message>();
    field.form = field.body->form = form;
    field.body->place = field.type.place;
    field.type.message = field.body.get();
    return *field.body;
  }

  void map_entry(Field& field) {
    Message& entry = add_body(field, Form::kMap);
    entry.is_map_entry = true;
    const TypeName key = type_name("the map's key type");
    if (!is_map_key(key.scalar))
      in_.fail(key.place, "a map's key must be an integer, bool or string, not " + quote(key.name));
    in_.expect(',');
    const TypeName value = type_name("the map's value type");
    in_.expect('>');
    entry.fields.push_back({.name = "key", .place = key.place, .number = 1, .type = key});
    entry.fields.push_back({.name = "value", .place = value.place, .number = 2, .type = value});
  }

  void group(Field& field) {
    Message& body = add_body(field, Form::kGroup);
    body.name = field.type.name = field.name;
    field.name = to_lower(body.name);
    message_body(body);
  }

  void enumeration(Enum& enumeration) {
    read_name(enumeration, "the enum's name");
    block([&] {
      if (option_statement(enumeration.options) ||
          ranges_statement("reserved", enumeration.reserved, std::numeric_limits<int>::max()))
        return;
      EnumValue& value = enumeration.values.emplace_back();
      read_name(value, "an enum value's name");
      in_.expect('=');
      value.number = integer("the enum value's number");
      bracketed_options(value.options);
      in_.expect(';');
    });
  }

  void service() {
    Service& service = file_->services.emplace_back();
    read_name(service, "the service's name");
    block([&] {
      if (option_statement(service.options)) return;
      if (!in_.accept_word("rpc")) return in_.fail_expecting("rpc or option");
      Rpc& rpc = service.rpcs.emplace_back();
      rpc.name = in_.word("the rpc's name");
      rpc_type(rpc.request, rpc.request_streams);
      if (!in_.accept_word("returns")) return in_.fail_expecting("\"returns\"");
      rpc_type(rpc.response, rpc.response_streams);
      if (in_.peek() != '{') return in_.expect(';');
      block([&] {
        if (!option_statement(rpc.options)) in_.fail_expecting("option");
      });
    });
  }

  void rpc_type(TypeName& type, bool& streams) {
    in_.expect('(');
    streams = in_.accept_word("stream");
    type = type_name("a message's name");
    in_.expect(')');
  }

  void bracketed_options(Options& options) {
    if (!in_.accept('[') || in_.accept(']')) return;
    do {
      options.push_back(option());
    } while (in_.accept(','));
    in_.expect(']');
  }

  Option option() {
    Option option;
    // The dots between steps are read as parts of words.
    do {
      if (in_.accept('(')) {
        option.name.append("(").append(in_.word("an option's name")).append(")");
        in_.expect(')');
      } else {
        option.name += in_.word("an option's name");
      }
    } while (!in_.at_end() && (option.name.ends_with('.') || in_.peek() == '.'));
    in_.expect('=');
    // Normalizing turns each step into a level of the value.
    const auto steps = static_cast<int>(std::ranges::count(option.name, '.'));
    nested(steps, [&] { option.value = value(); });
    return option;
  }

  Value value() {
    if (in_.at_string()) return {.kind = Value::Kind::kString, .text = in_.string("a string")};
    if (in_.accept('{')) return message_value('}');
    if (in_.accept('<')) return message_value('>');
    if (!in_.accept('[')) return {.text = std::string(in_.word("a value"))};
    Value list{.kind = Value::Kind::kList};
    until(']', [&] {
      list.items.push_back(value());
      if (in_.peek() != ']') in_.expect(',');
    });
    return list;
  }

  Value message_value(char closing) {
    Value message{.kind = Value::Kind::kMessage};
    until(closing, [&] {
      std::string key = member_key();
      const bool opens = in_.peek() == '{' || in_.peek() == '<' || in_.peek() == '[';
      if (!opens) in_.expect(':');
      message.items.emplace_back(value()).key = std::move(key);
      if (!in_.accept(',')) in_.accept(';');
    });
    gather_members(message);
    return message;
  }

  std::string member_key() {
    if (!in_.accept('[')) return std::string(in_.word("a field's name"));
    std::string key = "[" + std::string(in_.word("an extension's name"));
    while (in_.accept('/')) key.append("/").append(in_.word("a type's name"));
    in_.expect(']');
    return key + "]";
  }

  void read_name(auto& named, std::string_view what) {
    named.place = in_.place();
    named.name = in_.word(what);
  }

  TypeName type_name(std::string_view what) {
    TypeName type;
    read_name(type, what);
    while (type.name.ends_with('.') && !in_.at_end()) type.name += in_.word(what);
    type.scalar = scalar_named(type.name);
    return type;
  }

  int integer(std::string_view what) {
    const Place place = in_.place();
    const std::string_view word = in_.word(what);
    const bool hex_or_octal = word.size() > 1 && word[word[0] == '-' ? 1 : 0] == '0';
    const auto number = parse_number<int>(hex_or_octal ? plain_decimal(word).value_or("") : word);
    if (!number)
      in_.fail(place, fmt::format("expected {} but found {}, which is not a 32-bit integer", what,
                                  quote(word.substr(0, 60))));
    return number.value_or(0);
  }

  void block(const auto& statement) {
    in_.expect('{');
    until('}', [&] {
      if (!in_.accept(';')) statement();
    });
  }

  void until(char closing, const auto& item) {
    nested(1, [&] {
      while (!in_.at_end() && in_.peek() != closing) item();
    });
    in_.expect(closing);
  }

  void nested(int levels, const auto& read) {
    depth_ += levels;
    if (depth_ > max_depth_)
      in_.fail(in_.place(),
               fmt::format("the schema is nested deeper than the limit of {} levels", max_depth_));
    read();
    depth_ -= levels;
  }

  Scanner in_;
  const int max_depth_;
  int depth_ = 0;
  std::unique_ptr<File> file_ = std::make_unique<File>();
};

}  // namespace

Result<std::unique_ptr<File>> parse_file(std::string_view text, int max_depth, size_t most_tokens) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return invalid_at(text, {0, 1}, "the file is UTF-16; save it as UTF-8");
  return Parser(text, max_depth, most_tokens).parse();
}

}  // namespace cadastre::proto
