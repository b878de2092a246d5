#include "schema/protobuf/from_descriptor.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "schema/protobuf/scanner.h"

namespace cadastre::proto {
namespace {

namespace pb = google::protobuf;
using FieldProto = pb::FieldDescriptorProto;

class Reader {
 public:
  explicit Reader(KeepOptions keep) : keep_(keep) {}

  Result<std::unique_ptr<File>> read(const pb::FileDescriptorProto& proto) {
    if (proto.syntax() == "proto2" || proto.syntax() == "proto3") file_->syntax = proto.syntax();
    if (!proto.package().empty()) file_->package = word(proto.package());
    const std::set<int> is_public(proto.public_dependency().begin(),
                                  proto.public_dependency().end());
    for (int i = 0; i < proto.dependency_size(); ++i)
      file_->imports.push_back({proto.dependency(i), is_public.contains(i)});
    file_->options = options_of(proto);
    std::vector<Field> no_fields;
    read_scope(proto, proto.message_type(), *file_, no_fields);
    for (const auto& service : proto.service()) file_->services.push_back(read(service));
    if (!fault_.empty()) return Error{ErrorCode::kInvalidSchema, "the descriptor " + fault_};
    return std::move(file_);
  }

 private:
  void read_scope(const auto& proto, const pb::RepeatedPtrField<pb::DescriptorProto>& messages,
                  Scope& scope, std::vector<Field>& fields) {
    for (const auto& message : messages) scope.messages.push_back(read(message));
    for (const auto& enumeration : proto.enum_type()) scope.enums.push_back(read(enumeration));
    std::map<std::string_view, size_t> extends;
    for (const FieldProto& extension : proto.extension()) {
      const auto [at, is_new] = extends.try_emplace(extension.extendee(), scope.extends.size());
      if (is_new) scope.extends.push_back({.target = {word(extension.extendee())}});
      scope.extends[at->second].fields.push_back(read(extension));
    }
    move_group_bodies(scope, fields);
  }

  // A descriptor lists a group's message beside the declared ones; text has it inside the field.
  void move_group_bodies(Scope& scope, std::vector<Field>& fields) {
    std::map<std::string, Field*> groups;
    const auto collect = [&](std::vector<Field>& list) {
      for (Field& field : list) {
        if (field.form != Form::kGroup) continue;
        const std::string name = field.type.name.substr(field.type.name.rfind('.') + 1);
        if (!groups.emplace(name, &field).second) fault_ = "has two groups named " + quote(name);
      }
    };
    collect(fields);
    for (Extend& extend : scope.extends) collect(extend.fields);
    if (groups.empty()) return;
    std::vector<Message> declared;
    for (Message& message : scope.messages) {
      if (const auto group = groups.extract(message.name)) {
        Field& field = *group.mapped();
        field.body = std::make_unique<Message>(std::move(message));
        field.body->form = Form::kGroup;
        field.type.message = field.body.get();
      } else {
        declared.push_back(std::move(message));
      }
    }
    scope.messages = std::move(declared);
    if (!groups.empty()) fault_ = "has no message for the group " + quote(groups.begin()->first);
  }

  Message read(const pb::DescriptorProto& proto) {
    Message message;
    read_definition(proto, 1, message);
    message.is_map_entry = proto.options().map_entry();
    // The oneofs that stand for proto3's `optional` are left out.
    std::map<int, int> oneofs;
    for (const FieldProto& field : proto.field())
      if (in_oneof(field)) oneofs[field.oneof_index()] = -1;
    for (auto& [declared, kept] : oneofs) {
      if (declared < 0 || declared >= proto.oneof_decl_size()) {
        fault_ = "has a field whose oneof is missing, in " + quote(proto.name());
        continue;
      }
      kept = static_cast<int>(message.oneofs.size());
      const pb::OneofDescriptorProto& oneof = proto.oneof_decl(declared);
      message.oneofs.push_back({.name = word(oneof.name()), .options = options_of(oneof)});
    }
    for (const FieldProto& field : proto.field())
      message.fields.emplace_back(read(field)).oneof =
          in_oneof(field) ? oneofs[field.oneof_index()] : -1;
    for (const auto& range : proto.extension_range())
      message.extension_ranges.push_back({{numbers(range, 1)}, options_of(range)});
    read_scope(proto, proto.nested_type(), message, message.fields);
    return message;
  }

  static bool in_oneof(const FieldProto& field) {
    return field.has_oneof_index() && !field.proto3_optional();
  }

  Field read(const FieldProto& proto) {
    Field field{.name = word(proto.name()), .number = proto.number(), .label = label_of(proto)};
    const auto scalar = static_cast<Scalar>(proto.has_type() ? proto.type() : 0);
    if (name_of(scalar).empty()) {
      field.type.name = word(proto.type_name());
    } else {
      field.type = {.name = std::string(name_of(scalar)), .scalar = scalar};
    }
    if (proto.type() == FieldProto::TYPE_GROUP) field.form = Form::kGroup;
    field.options = options_of(proto);
    if (proto.has_default_value()) {
      // The printer takes off the quotes that are not needed.
      const std::string& text = proto.default_value();
      field.options.push_back(
          {"default",
           {Value::Kind::kString,
            scalar == Scalar::kBytes ? pb::UnescapeCEscapeString(text) : text}});
    }
    if (proto.has_json_name())
      field.options.push_back({"json_name", {Value::Kind::kString, proto.json_name()}});
    return field;
  }

  Label label_of(const FieldProto& field) const {
    if (field.label() == FieldProto::LABEL_REPEATED) return Label::kRepeated;
    if (field.label() == FieldProto::LABEL_REQUIRED) return Label::kRequired;
    const bool unwritten = in_oneof(field) || (file_->is_proto3() && !field.proto3_optional());
    return unwritten ? Label::kNone : Label::kOptional;
  }

  Enum read(const pb::EnumDescriptorProto& proto) {
    Enum enumeration;
    read_definition(proto, 0, enumeration);
    for (const auto& value : proto.value())
      enumeration.values.push_back(
          {.name = word(value.name()), .number = value.number(), .options = options_of(value)});
    return enumeration;
  }

  Service read(const pb::ServiceDescriptorProto& proto) {
    Service service{.name = word(proto.name()), .options = options_of(proto)};
    for (const auto& method : proto.method())
      service.rpcs.push_back({.name = word(method.name()),
                              .request = {word(method.input_type())},
                              .response = {word(method.output_type())},
                              .request_streams = method.client_streaming(),
                              .response_streams = method.server_streaming(),
                              .options = options_of(method)});
    return service;
  }

  // A message's ranges end one past their last number; an enum's end on it.
  void read_definition(const auto& proto, int past_end, Definition& definition) {
    definition.name = word(proto.name());
    definition.options = options_of(proto);
    for (const auto& range : proto.reserved_range())
      definition.reserved.push_back({{numbers(range, past_end)}});
    for (const std::string& name : proto.reserved_name())
      definition.reserved.push_back({{Ranges::Item{.name = name}}});
  }

  static Ranges::Item numbers(const auto& range, int past_end) {
    const int last = range.end() > range.start() ? range.end() - past_end : range.start();
    return {.first = range.start(), .last = last, .written_with_to = last != range.start()};
  }

  Options options_of(const auto& proto) const {
    if (keep_ == KeepOptions::kNo || !proto.has_options()) return {};
    return {{"", {Value::Kind::kString, proto.options().SerializePartialAsString()}}};
  }

  // Names are printed bare, so one with other characters would change the file's meaning.
  const std::string& word(const std::string& name) {
    if (!is_word(name))
      fault_ =
          is_utf8(name) ? "has the invalid name " + quote(name) : "has a name that is not text";
    return name;
  }

  const KeepOptions keep_;
  std::unique_ptr<File> file_ = std::make_unique<File>();
  std::string fault_;
};

}  // namespace

Result<std::unique_ptr<File>> from_descriptor(const pb::FileDescriptorProto& proto,
                                              KeepOptions keep) {
  return Reader(keep).read(proto);
}

}  // namespace cadastre::proto
