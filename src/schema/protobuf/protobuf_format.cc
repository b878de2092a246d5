#include <fmt/core.h>
#include <google/protobuf/descriptor.pb.h>

#include "base/text.h"
#include "base/try.h"
#include "schema/format.h"
#include "schema/protobuf/builtins.h"
#include "schema/protobuf/from_descriptor.h"
#include "schema/protobuf/option_codec.h"
#include "schema/protobuf/parser.h"
#include "schema/protobuf/printer.h"
#include "schema/protobuf/protobuf_schema.h"
#include "schema/protobuf/symbols.h"
#include "schema/protobuf/validate.h"

namespace cadastre::proto {
namespace {

// Two bytes of a descriptor can stand for a message, and libprotobuf builds them all unasked.
constexpr size_t kLargestDescriptor = 2 << 20;

struct Source {
  std::unique_ptr<File> file;
  bool is_descriptor = false;
};

// A text that is not a .proto file may be a descriptor in base64.
Result<Source> read(std::string_view text, const ParseOptions& options) {
  const Allowance allowance(options.strictness);
  auto parsed = parse_file(text, options.max_depth, allowance.most_tokens());
  if (parsed) return Source{*std::move(parsed)};
  const google::protobuf::LogSilencer silence;
  const std::optional<std::string> bytes = from_base64(trim(text));
  if (allowance.enforced() && bytes && bytes->size() > kLargestDescriptor)
    return Error{
        ErrorCode::kInvalidSchema,
        fmt::format(
            "the descriptor is larger than the limit of {} MiB; send the schema as .proto text",
            kLargestDescriptor >> 20)};
  google::protobuf::FileDescriptorProto descriptor;
  // Many a stray word is base64 of fields that a descriptor does not have.
  if (!bytes || !descriptor.ParsePartialFromString(*bytes) ||
      !(descriptor.has_name() || descriptor.has_syntax() || descriptor.message_type_size() > 0 ||
        descriptor.enum_type_size() > 0))
    return std::move(parsed).error();
  return Source{TRY(from_descriptor(descriptor, KeepOptions::kYes)), true};
}

Result<SchemaPtr> make_schema(Source source, std::string_view text,
                              std::span<const Reference> references, const ParseOptions& options) {
  Allowance allowance(options.strictness);
  const std::vector<Unresolved> unresolved = TRY(link(*source.file, references, allowance));
  TRY(validate(*source.file, unresolved, text, options.strictness));
  const auto schema = std::make_shared<ProtobufSchema>(
      std::move(source.file), !source.is_descriptor, allowance.footprint());
  if (options.validate_fields) TRY(schema->pool());
  return schema;
}

// A descriptor is read again from its stored text, so that both forms mean just the same.
Result<SchemaPtr> make_schema_of_descriptor(File& file, std::span<const Reference> references,
                                            const ParseOptions& options) {
  Allowance allowance(options.strictness);
  TRY(link(file, references, allowance));
  decode_options(file);
  const std::string text = print_file(file);
  return make_schema({TRY(parse_file(text, options.max_depth)), true}, text, references, options);
}

class ProtobufFormat final : public Format {
 public:
  Result<SchemaPtr> parse(std::string_view text, std::span<const Dependency> dependencies,
                          const ParseOptions& options) const override {
    text = without_byte_order_mark(text);
    Source source = TRY(read(text, options));
    std::vector<Reference> references;
    references.reserve(dependencies.size());
    for (const Dependency& dependency : dependencies)
      references.push_back({dependency.name, ProtobufSchema::of(*dependency.schema).file()});
    if (!source.is_descriptor) return make_schema(std::move(source), text, references, options);
    auto schema = make_schema_of_descriptor(*source.file, references, options);
    if (schema) return schema;
    return Error{ErrorCode::kInvalidSchema,
                 "in the descriptor, as text: " + schema.error().message};
  }

  // It provides nothing by name: a file does not know the path by which others import it.
  Result<Survey> survey(std::string_view text) const override {
    const Source source =
        TRY(read(without_byte_order_mark(text), {.strictness = Strictness::kStored}));
    Survey survey;
    for (const Import& import : source.file->imports)
      if (!is_builtin_path(import.path)) survey.needs.push_back({import.path, import.line});
    return survey;
  }
};

}  // namespace
}  // namespace cadastre::proto

const cadastre::Format& cadastre::protobuf_format() {
  static const proto::ProtobufFormat format;
  return format;
}
