#include "schema/protobuf/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "schema/protobuf/option_value.h"
#include "schema/protobuf/scanner.h"

namespace cadastre::proto {
namespace {

using Fields = std::vector<const Field*>;

class Printer {
 public:
  std::string print(const File& file) {
    if (!file.syntax.empty()) line("syntax = \"", file.syntax, "\";");
    if (!file.package.empty()) line("package ", file.package, ";");
    start_section(file.imports);
    for (const bool is_public : {false, true}) {
      for (const Import& import : file.imports)
        if (import.is_public == is_public)
          line(is_public ? "import public " : "import ", quoted(import.path), ";");
    }
    section(file.options);
    types(file);
    section(file.extends);
    section(file.services);
    return std::move(out_);
  }

 private:
  void types(const Scope& scope) {
    section(scope.messages);
    if (scope.messages.empty()) start_section(scope.enums);
    each(scope.enums);
  }

  void print(const Message& message) {
    start("message ", message.name);
    body(message);
  }

  void body(const Message& message) {
    Fields plain;
    for (const Field& field : message.fields)
      if (field.oneof < 0) plain.push_back(&field);
    const Fields groups = take_groups(plain);
    const auto members = oneof_members(message);
    block([&] {
      for (const Ranges& ranges : message.reserved) print("reserved ", ranges);
      section(message.options);
      section(plain);
      start_section(message.oneofs);
      for (size_t i = 0; i < members.size(); ++i) print(message.oneofs[i], members[i]);
      section(groups);
      start_section(message.extension_ranges);
      for (const Ranges& ranges : message.extension_ranges) print("extensions ", ranges);
      section(message.extends);
      types(message);
    });
  }

  static Fields take_groups(Fields& fields) {
    Fields groups;
    std::erase_if(fields, [&](const Field* field) {
      if (field->form == Form::kGroup) groups.push_back(field);
      return field->form == Form::kGroup;
    });
    return groups;
  }

  void print(const Oneof& oneof, Fields members) {
    const Fields groups = take_groups(members);
    start("oneof ", oneof.name);
    block([&] {
      section(oneof.options);
      section(members);
      section(groups);
    });
  }

  void print(const Field* field) {
    start(name_of(field->label), field->label == Label::kNone ? "" : " ");
    if (field->form == Form::kGroup) {
      write("group ", field->body->name);
    } else {
      write(field->written_type(), " ", field->name);
    }
    write(" = ", std::to_string(field->number));
    if (!field->options.empty()) bracketed(field_options(*field));
    if (field->form == Form::kGroup) return body(*field->body);
    write(";\n");
  }

  static Options field_options(const Field& field) {
    Options options;
    for (const Option& option : field.options)
      if (!is_pseudo_option(option)) options.push_back(option);
    if (const Value* given = find_option(field.options, "default")) {
      Value& value = options.emplace_back(Option{"default", *given}).value;
      // Confluent quotes only a string's default. Ours keeps its quotes where it needs them to
      // parse.
      if (field.type.scalar != Scalar::kString && is_word(value.text))
        value.kind = Value::Kind::kWord;
    }
    if (const Value* name = find_option(field.options, "json_name"))
      options.push_back({"json_name", *name});
    return options;
  }

  void print(std::string_view keyword, const Ranges& ranges) {
    start(keyword);
    for (const Ranges::Item& item : ranges.items) {
      if (&item != ranges.items.data()) write(", ");
      write(item.name ? quoted(*item.name) : std::to_string(item.first));
      const bool to_max =
          item.last == kMaxFieldNumber || item.last == std::numeric_limits<int>::max();
      if (item.written_with_to) write(" to ", to_max ? "max" : std::to_string(item.last));
    }
    bracketed(ranges.options);
    write(";\n");
  }

  void print(const Enum& enumeration) {
    start("enum ", enumeration.name);
    block([&] {
      for (const Ranges& ranges : enumeration.reserved) print("reserved ", ranges);
      each(enumeration.options);
      each(enumeration.values);
    });
  }

  void print(const EnumValue& value) {
    start(value.name, " = ", std::to_string(value.number));
    bracketed(value.options);
    write(";\n");
  }

  void print(const Extend& extend) {
    start("extend ", extend.target.name);
    block([&] {
      for (const Field& field : extend.fields) print(&field);
    });
  }

  void print(const Service& service) {
    start("service ", service.name);
    block([&] {
      section(service.options);
      section(service.rpcs);
    });
  }

  void print(const Rpc& rpc) {
    start("rpc ", rpc.name, " (", rpc.request_streams ? "stream " : "", rpc.request.name,
          ") returns (", rpc.response_streams ? "stream " : "", rpc.response.name, ")");
    if (!rpc.options.empty()) {
      block([&] { each(rpc.options); });
      out_.pop_back();
    }
    write(";\n");
  }

  void print(const Option& option) {
    start("option ");
    assignment(option);
    write(";\n");
  }

  void bracketed(const Options& options) {
    if (options.empty()) return;
    write(" ");
    short_list(options, [&](const Option& option) { assignment(option); });
  }

  void assignment(const Option& option) {
    write(option.name, " = ");
    if (option.value.kind != Value::Kind::kList) return print(option.value);
    short_list(option.value.items, [&](const Value& item) { print(item); });
  }

  void print(const Value& value) {
    switch (value.kind) {
      case Value::Kind::kWord:
        return write(value.text);
      case Value::Kind::kString:
        return write(quoted(value.text));
      case Value::Kind::kList:
        return one_per_line("[", value.items, "]", [&](const Value& item) { print(item); });
      case Value::Kind::kMessage:
        return one_per_line("{", value.items, "}", [&](const Value& member) {
          write(member.key, ": ");
          print(member);
        });
    }
  }

  static std::string quoted(std::string_view bytes) {
    const bool is_text = is_utf8(bytes);
    std::string out = "\"";
    for (const char c : bytes) {
      const auto byte = static_cast<unsigned char>(c);
      if (c >= '\a' && c <= '\r') {
        out += {'\\', "abtnvfr"[c - '\a']};
      } else if (c == '\\' || c == '\'' || c == '"') {
        out += {'\\', c};
      } else if (byte == 0 || (byte >= 0x80 && !is_text)) {
        out += fmt::format("\\{:03o}", byte);
      } else {
        out += c;
      }
    }
    return out + '"';
  }

  // Layout.

  void write(const auto&... parts) { (out_.append(parts), ...); }

  void start(const auto&... parts) {
    out_.append(2 * depth_, ' ');
    write(parts...);
  }

  void line(const auto&... parts) { start(parts..., "\n"); }

  void each(const auto& items) {
    for (const auto& item : items) print(item);
  }

  // A blank line has the indent of the block's own braces.
  void start_section(const auto& items) {
    if (items.empty() || out_.ends_with("{\n")) return;
    out_.append(depth_ == 0 ? 0 : 2 * (depth_ - 1), ' ').push_back('\n');
  }

  void section(const auto& items) {
    start_section(items);
    each(items);
  }

  void block(const auto& contents) {
    write(" {\n");
    ++depth_;
    contents();
    --depth_;
    if (!out_.ends_with("{\n")) return line("}");
    out_.pop_back();
    write("}\n");
  }

  void one_per_line(const char* open, const auto& items, const char* close,
                    const auto& print_item) {
    write(open, "\n");
    ++depth_;
    for (const auto& item : items) {
      start();
      print_item(item);
      write(&item == &items.back() ? "\n" : ",\n");
    }
    --depth_;
    start(close);
  }

  void short_list(const auto& items, const auto& print_item) {
    if (items.size() != 1) return one_per_line("[", items, "]", print_item);
    write("[");
    print_item(items.front());
    write("]");
  }

  std::string out_;
  size_t depth_ = 0;
};

}  // namespace

std::string print_file(const File& file) { return Printer().print(file); }

}  // namespace cadastre::proto
