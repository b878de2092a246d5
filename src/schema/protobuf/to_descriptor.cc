#include "schema/protobuf/to_descriptor.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/stubs/strutil.h>

#include <limits>
#include <set>

#include "schema/protobuf/index.h"
#include "schema/protobuf/option_codec.h"
#include "schema/protobuf/option_value.h"
#include "schema/protobuf/symbols.h"

namespace cadastre::proto {
namespace {

namespace pb = google::protobuf;
using FieldProto = pb::FieldDescriptorProto;

// Adds the paths that importing `file` makes visible besides its own.
void add_public_imports(const File& file, std::set<std::string_view>& visible) {
  std::vector<const File*> pending = {&file};
  while (!pending.empty()) {
    const File& next = *pending.back();
    pending.pop_back();
    const Index<Reference, std::string_view> references(next.references, &Reference::path);
    for (const Import& import : next.imports) {
      const Reference* reference = import.is_public ? references.find(import.path) : nullptr;
      if (reference && visible.insert(import.path).second) pending.push_back(reference->file.get());
    }
  }
}

class Writer {
 public:
  explicit Writer(const File& file) : file_(file) {}

  Result<void> write(pb::FileDescriptorProto& out) {
    if (!file_.syntax.empty()) out.set_syntax(file_.syntax);
    if (!file_.package.empty()) out.set_package(file_.package);
    write_imports(out);
    write_options(file_.options, {"FileOptions", file_.package}, out);
    for (const Message* message : indexed_messages(file_)) write(*message, *out.add_message_type());
    write_scope(file_, file_.package, out);
    for (const Service& service : file_.services) write(service, *out.add_service());
    if (!undefined_) return {};
    return Error{
        ErrorCode::kInvalidSchema,
        fmt::format("the schema has no descriptor, because the type \"{}\" is not defined; "
                    "define it, or add a reference to the file that does",
                    undefined_->name)};
  }

 private:
  void write_imports(pb::FileDescriptorProto& out) const {
    const Index<Reference, std::string_view> references(file_.references, &Reference::path);
    std::set<std::string_view> listed;
    std::set<std::string_view> visible;
    for (const bool is_public : {false, true}) {
      for (const Import& import : file_.imports) {
        const Reference* reference = references.find(import.path);
        if (import.is_public != is_public || !reference || !listed.insert(import.path).second)
          continue;
        if (is_public) out.add_public_dependency(out.dependency_size());
        out.add_dependency(import.path);
        add_public_imports(*reference->file, visible);
      }
    }
    // A registry lets a file use a type without importing it; libprotobuf does not.
    for (const Reference& reference : file_.references)
      if (!listed.contains(reference.path) && !visible.contains(reference.path))
        out.add_dependency(reference.path);
  }

  void write_scope(const Scope& scope, std::string_view name, auto& out) {
    for (const Enum& enumeration : scope.enums) write(enumeration, name, *out.add_enum_type());
    for (const Extend& extend : scope.extends) {
      for (const Field& field : extend.fields) {
        FieldProto& extension = *out.add_extension();
        write(field, name, extension);
        extension.set_extendee(absolute(extend.target));
      }
    }
  }

  void write(const Message& message, pb::DescriptorProto& out) {
    const std::string_view scope = message.full_name;
    write_definition(message, {"MessageOptions", scope}, 1, out);
    if (message.is_map_entry) out.mutable_options()->set_map_entry(true);
    write_fields(message, out);
    for (const Ranges& ranges : message.extension_ranges) {
      for (const Ranges::Item& item : ranges.items) {
        auto& range = *out.add_extension_range();
        write_range(item, 1, range);
        write_options(ranges.options, {"ExtensionRangeOptions", scope}, range);
      }
    }
    for (const Message* nested : indexed_messages(message)) write(*nested, *out.add_nested_type());
    write_scope(message, scope, out);
  }

  void write_fields(const Message& message, pb::DescriptorProto& out) {
    const std::string_view scope = message.full_name;
    const auto members = oneof_members(message);
    for (size_t i = 0; i < members.size(); ++i) {
      if (members[i].empty()) continue;
      for (const Field* member : members[i]) {
        FieldProto& field = *out.add_field();
        write(*member, scope, field);
        field.set_oneof_index(out.oneof_decl_size());
      }
      auto& oneof = *out.add_oneof_decl();
      oneof.set_name(message.oneofs[i].name);
      write_options(message.oneofs[i].options, {"OneofOptions", scope}, oneof);
    }
    for (const Field& field : message.fields)
      if (field.oneof < 0) write(field, scope, *out.add_field());
    add_synthetic_oneofs(out);
  }

  // A proto3 `optional` field sits alone in a oneof, whose name must be free.
  static void add_synthetic_oneofs(pb::DescriptorProto& out) {
    std::set<std::string_view> taken;
    for (FieldProto& field : *out.mutable_field()) {
      if (!field.proto3_optional()) continue;
      if (taken.empty()) {
        for (const auto& other : out.field()) taken.insert(other.name());
        for (const auto& oneof : out.oneof_decl()) taken.insert(oneof.name());
      }
      field.set_oneof_index(out.oneof_decl_size());
      std::string& name = *out.add_oneof_decl()->mutable_name();
      name = (field.name().starts_with('_') ? "" : "_") + field.name();
      while (taken.contains(name)) name.insert(0, "X");
      taken.insert(name);
    }
  }

  void write(const Field& field, std::string_view scope, FieldProto& out) {
    out.set_name(field.name);
    out.set_number(field.number);
    out.set_label(field.repeated()                  ? FieldProto::LABEL_REPEATED
                  : field.label == Label::kRequired ? FieldProto::LABEL_REQUIRED
                                                    : FieldProto::LABEL_OPTIONAL);
    if (field.label == Label::kOptional && file_.is_proto3()) out.set_proto3_optional(true);
    if (field.type.scalar != Scalar::kNone) {
      out.set_type(static_cast<FieldProto::Type>(field.type.scalar));
    } else {
      out.set_type_name(absolute(field.type));
      out.set_type(field.form == Form::kGroup ? FieldProto::TYPE_GROUP
                   : field.type.enumeration   ? FieldProto::TYPE_ENUM
                                              : FieldProto::TYPE_MESSAGE);
    }
    if (const Value* name = find_option(field.options, "json_name")) out.set_json_name(name->text);
    if (const Value* value = find_option(field.options, "default"))
      out.set_default_value(default_text(field.type.scalar, value->text));
    write_options(field.options, {"FieldOptions", scope}, out);
  }

  static std::string default_text(Scalar type, const std::string& text) {
    if (type == Scalar::kBytes) return pb::CEscape(text);
    return type == Scalar::kString ? text : plain_decimal(text).value_or(text);
  }

  void write(const Enum& enumeration, std::string_view scope, pb::EnumDescriptorProto& out) {
    write_definition(enumeration, {"EnumOptions", scope}, 0, out);
    for (const EnumValue& value : enumeration.values) {
      auto& written = *out.add_value();
      written.set_name(value.name);
      written.set_number(value.number);
      write_options(value.options, {"EnumValueOptions", scope}, written);
    }
  }

  void write(const Service& service, pb::ServiceDescriptorProto& out) {
    out.set_name(service.name);
    write_options(service.options, {"ServiceOptions", file_.package}, out);
    for (const Rpc& rpc : service.rpcs) {
      auto& method = *out.add_method();
      method.set_name(rpc.name);
      method.set_input_type(absolute(rpc.request));
      method.set_output_type(absolute(rpc.response));
      if (rpc.request_streams) method.set_client_streaming(true);
      if (rpc.response_streams) method.set_server_streaming(true);
      write_options(rpc.options, {"MethodOptions", file_.package}, method);
    }
  }

  void write_definition(const Definition& definition, OptionSite site, int past_end, auto& out) {
    out.set_name(definition.name);
    write_options(definition.options, site, out);
    for (const Ranges& ranges : definition.reserved) {
      for (const Ranges::Item& item : ranges.items) {
        if (item.name) {
          out.add_reserved_name(*item.name);
        } else {
          write_range(item, past_end, *out.add_reserved_range());
        }
      }
    }
  }

  static void write_range(const Ranges::Item& item, int past_end, auto& out) {
    out.set_start(item.first);
    out.set_end(std::min(item.last, std::numeric_limits<int>::max() - past_end) + past_end);
  }

  void write_options(const Options& options, OptionSite site, auto& out) {
    if (options.empty()) return;
    if (!symbols_) symbols_.emplace(file_);
    const std::string bytes = encode_options(options, site, *symbols_);
    if (!bytes.empty()) out.mutable_options()->ParsePartialFromString(bytes);
  }

  std::string absolute(const TypeName& type) {
    if (!type.message && !type.enumeration && !undefined_) undefined_ = &type;
    return type.absolute();
  }

  const File& file_;
  std::optional<Symbols> symbols_;
  const TypeName* undefined_ = nullptr;
};

}  // namespace

Result<void> to_descriptor(const File& file, pb::FileDescriptorProto& out) {
  return Writer(file).write(out);
}

}  // namespace cadastre::proto
