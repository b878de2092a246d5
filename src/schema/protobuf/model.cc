#include "schema/protobuf/model.h"

#include <algorithm>
#include <array>

namespace cadastre::proto {
namespace {

constexpr std::array<std::string_view, 19> kScalarNames = {
    "", "double", "float", "int64",  "uint64", "int32",    "fixed64",  "fixed32", "bool",  "string",
    "", "",       "bytes", "uint32", "",       "sfixed32", "sfixed64", "sint32",  "sint64"};

using MessageVisitor = std::function<void(Message&, std::string_view)>;

void visit_messages(Scope& scope, std::string_view name, const MessageVisitor& visit);

void visit_message(Message& message, std::string_view scope, const MessageVisitor& visit) {
  visit(message, scope);
  for (Field& field : message.fields)
    if (field.body) visit_message(*field.body, message.full_name, visit);
  visit_messages(message, message.full_name, visit);
}

void visit_messages(Scope& scope, std::string_view name, const MessageVisitor& visit) {
  for (Message& message : scope.messages) visit_message(message, name, visit);
  for (Extend& extend : scope.extends)
    for (Field& field : extend.fields)
      if (field.body) visit_message(*field.body, name, visit);
}

void add_bodies(const std::vector<Field>& fields, Form form, std::vector<const Message*>& out) {
  for (const Field& field : fields)
    if (field.form == form) out.push_back(field.body.get());
}

std::vector<const Message*> indexed_messages(const Scope& scope, const std::vector<Field>& fields) {
  std::vector<const Message*> out;
  for (const Message& message : scope.messages) out.push_back(&message);
  add_bodies(fields, Form::kGroup, out);
  for (const Extend& extend : scope.extends) add_bodies(extend.fields, Form::kGroup, out);
  add_bodies(fields, Form::kMap, out);
  return out;
}

std::string map_type(const Message& entry) {
  return "map<" + entry.fields[0].type.name + ", " + entry.fields[1].type.name + ">";
}

}  // namespace

Scalar scalar_named(std::string_view name) {
  const auto found = std::ranges::find(kScalarNames, name);
  if (found == kScalarNames.end()) return Scalar::kNone;
  return static_cast<Scalar>(found - kScalarNames.begin());
}

std::string_view name_of(Scalar scalar) { return kScalarNames[static_cast<size_t>(scalar)]; }

bool is_map_key(Scalar scalar) {
  return scalar != Scalar::kNone && scalar != Scalar::kFloat && scalar != Scalar::kDouble &&
         scalar != Scalar::kBytes;
}

std::string_view name_of(Label label) {
  constexpr std::string_view kNames[] = {"", "optional", "required", "repeated"};
  return kNames[static_cast<size_t>(label)];
}

std::string TypeName::absolute() const {
  if (message) return "." + message->full_name;
  return enumeration ? "." + enumeration->full_name : name;
}

const Message* Field::map_entry() const {
  const Message* entry = type.message;
  const bool is_map = entry && entry->is_map_entry && repeated() && entry->fields.size() == 2 &&
                      entry->fields[0].number == 1 && entry->fields[1].number == 2;
  return is_map ? entry : nullptr;
}

std::string Field::written_type() const { return form == Form::kMap ? map_type(*body) : type.name; }

std::string Field::described_type() const {
  if (const Message* entry = map_entry()) return map_type(*entry);
  return label == Label::kNone ? type.name : std::string(name_of(label)) + " " + type.name;
}

std::string_view Definition::local_name() const {
  return std::string_view(full_name).substr(file->package.empty() ? 0 : file->package.size() + 1);
}

std::string qualified(std::string_view scope, std::string_view name) {
  std::string full;
  full.reserve(scope.size() + 1 + name.size());
  if (!scope.empty()) full.append(scope).push_back('.');
  full.append(name);
  return full;
}

std::string map_entry_name(std::string_view field_name) {
  std::string name;
  bool starts_word = true;
  for (const char c : field_name) {
    if (c != '_') name += starts_word && c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c;
    starts_word = c == '_';
  }
  return name + "Entry";
}

std::vector<std::vector<const Field*>> oneof_members(const Message& message) {
  std::vector<std::vector<const Field*>> members(message.oneofs.size());
  for (const Field& field : message.fields)
    if (field.oneof >= 0) members[field.oneof].push_back(&field);
  return members;
}

std::vector<const Message*> indexed_messages(const File& file) {
  return indexed_messages(file, {});
}

std::vector<const Message*> indexed_messages(const Message& message) {
  return indexed_messages(message, message.fields);
}

void for_each_message(File& file, const MessageVisitor& visit) {
  visit_messages(file, file.package, visit);
}

void for_each_message(const File& file, const std::function<void(const Message&)>& visit) {
  // The walk itself changes nothing.
  for_each_message(const_cast<File&>(file),
                   [&](Message& message, std::string_view) { visit(message); });
}

void for_each_scope(File& file, const std::function<void(Scope&, std::string_view)>& visit) {
  visit(file, file.package);
  for_each_message(file,
                   [&](Message& message, std::string_view) { visit(message, message.full_name); });
}

void for_each_option_list(File& file, const std::function<void(Options&, OptionSite)>& visit) {
  visit(file.options, {"FileOptions", file.package});
  for_each_message(file, [&](Message& message, std::string_view) {
    const std::string_view scope = message.full_name;
    visit(message.options, {"MessageOptions", scope});
    for (Field& field : message.fields) visit(field.options, {"FieldOptions", scope});
    for (Oneof& oneof : message.oneofs) visit(oneof.options, {"OneofOptions", scope});
    for (Ranges& ranges : message.extension_ranges)
      visit(ranges.options, {"ExtensionRangeOptions", scope});
  });
  for_each_scope(file, [&](Scope& scope, std::string_view name) {
    for (Enum& enumeration : scope.enums) {
      visit(enumeration.options, {"EnumOptions", name});
      for (EnumValue& value : enumeration.values) visit(value.options, {"EnumValueOptions", name});
    }
    for (Extend& extend : scope.extends)
      for (Field& field : extend.fields) visit(field.options, {"FieldOptions", name});
  });
  for (Service& service : file.services) {
    visit(service.options, {"ServiceOptions", file.package});
    for (Rpc& rpc : service.rpcs) visit(rpc.options, {"MethodOptions", file.package});
  }
}

void for_each_type_name(File& file,
                        const std::function<void(TypeName&, std::string_view, bool)>& visit) {
  const auto visit_fields = [&](std::vector<Field>& fields, std::string_view scope, bool in_map) {
    for (Field& field : fields)
      if (field.form == Form::kPlain && field.type.scalar == Scalar::kNone)
        visit(field.type, scope, in_map);
  };
  for_each_message(file, [&](Message& message, std::string_view scope) {
    const bool in_map = message.form == Form::kMap;
    visit_fields(message.fields, in_map ? scope : message.full_name, in_map);
  });
  for_each_scope(file, [&](Scope& scope, std::string_view name) {
    for (Extend& extend : scope.extends) {
      visit(extend.target, name, false);
      visit_fields(extend.fields, name, false);
    }
  });
  for (Service& service : file.services) {
    for (Rpc& rpc : service.rpcs) {
      visit(rpc.request, file.package, false);
      visit(rpc.response, file.package, false);
    }
  }
}

Reservations::Reservations(const std::vector<Ranges>& statements) {
  for (const Ranges& statement : statements) {
    for (const Ranges::Item& item : statement.items) {
      if (item.name) {
        names_.push_back(*item.name);
      } else {
        ranges_.emplace_back(item.first, item.last);
      }
    }
  }
  std::sort(names_.begin(), names_.end());
  std::sort(ranges_.begin(), ranges_.end());
  for (size_t i = 1; i < ranges_.size(); ++i)
    ranges_[i].second = std::max(ranges_[i].second, ranges_[i - 1].second);
}

bool Reservations::covers(int number) const {
  const auto after = std::ranges::upper_bound(ranges_, number, {}, &std::pair<int, int>::first);
  return after != ranges_.begin() && std::prev(after)->second >= number;
}

bool Reservations::covers(std::string_view name) const {
  return std::binary_search(names_.begin(), names_.end(), name);
}

}  // namespace cadastre::proto
