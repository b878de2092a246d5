#include "schema/avro/avro_schema.h"

#include <fmt/core.h>

#include <mutex>

#include "base/text.h"
#include "base/try.h"
#include "cadastre/avro.h"
#include "schema/avro/compare.h"
#include "schema/avro/entities.h"
#include "schema/avro/equality.h"
#include "schema/avro/json_decoder.h"
#include "schema/avro/json_encoder.h"
#include "schema/avro/message.h"
#include "schema/avro/parser.h"
#include "schema/avro/printer.h"
#include "schema/format.h"

namespace cadastre::avro {
namespace {

class AvroSchema final : public Schema {
 public:
  static Result<SchemaPtr> parse(std::string_view source, std::span<const Dependency> dependencies,
                                 const ParseOptions& options) {
    auto schema = std::make_shared<AvroSchema>();
    for (const Dependency& dependency : dependencies) {
      TRY(root_of(dependency.schema));
      schema->dependencies_.push_back(dependency.schema);
      schema->references_.push_back(of(*dependency.schema).document_.get());
    }
    schema->document_ = TRY(parse_document(source, schema->references_, options));
    schema->text_ = TRY(print(schema->root(),
                              {.references = schema->references_, .max_depth = options.max_depth},
                              source.size()));
    if (schema->text_ != source) schema->source_ = source;
    return schema;
  }

  static const AvroSchema& of(const Schema& schema) {
    return static_cast<const AvroSchema&>(schema);
  }

  const Type& root() const { return *document_->root; }

  SchemaType type() const override { return SchemaType::kAvro; }
  size_t footprint() const override {
    return document_->allowance.footprint() +
           dependencies_.size() * (sizeof(SchemaPtr) + sizeof(void*));
  }
  const std::string& text() const override { return text_; }

  Result<std::string> normalized_text() const override {
    return print(root(), {.references = references_, .normalize = true}, text_.size());
  }

  Result<std::string> render(std::string_view format) const override {
    if (!equals_ignoring_case(format, "resolved") || references_.empty()) return text_;
    return print(root(), {}, text_.size());
  }

  bool equivalent(const Schema& other) const override {
    return avro::equivalent(root(), of(other).root());
  }

  Result<Findings> compare_as_reader(const Schema& writer,
                                     const CompareOptions& options) const override {
    const AvroSchema& newer = options.direction == Direction::kBackward ? *this : of(writer);
    return compare(*document_, *of(writer).document_,
                   newer.source_.empty() ? newer.text_ : newer.source_, options);
  }

  std::vector<std::string> top_level_fields() const override {
    std::vector<std::string> names;
    for (const Field& field : root().fields) names.push_back(field.name);
    return names;
  }

  std::vector<OutlineEntry> outline() const override { return outline_of(*document_); }

  Result<std::string> text_with_tags(std::span<const TaggedEntity> add,
                                     std::span<const TaggedEntity> remove) const override {
    const PropsByOwner props = TRY(retagged(*document_, add, remove));
    return print(root(), {.references = references_, .replaced_props = &props}, text_.size());
  }

  Result<RecordType> record_type(std::string_view name) const override {
    const bool is_record = root().kind == Kind::kRecord;
    if (name.empty() || (is_record && (name == root().full_name || name == root().short_name())))
      return RecordType{is_record ? root().full_name : "", {}};
    return Error{ErrorCode::kInvalidData, fmt::format("the schema's top-level type is {}, not {}",
                                                      describe(root()), quote(name))};
  }

  Result<std::string> encode(std::string_view json, const MessagePath&) const override {
    const Json value = TRY(parse_json(
        json, {.max_depth = 2 * kDeepestData + 1, .error_code = ErrorCode::kInvalidData}));
    std::string bytes = TRY(encode_json(root(), value));
    make_message(root(), bytes);
    return bytes;
  }

  Result<std::string> decode(std::string_view bytes, const MessagePath&) const override {
    std::call_once(resolved_, [&] { identity_ = &resolver_.resolve(root(), root()); });
    return decode_message(*identity_, bytes);
  }

 private:
  std::vector<SchemaPtr> dependencies_;
  std::vector<const Document*> references_;
  std::unique_ptr<Document> document_;
  std::string text_;
  std::string source_;  // For line numbers. Empty if it is the same as text_.

  mutable std::once_flag resolved_;
  mutable Resolver resolver_;
  mutable const Resolution* identity_ = nullptr;
};

class AvroFormat final : public Format {
 public:
  Result<SchemaPtr> parse(std::string_view text, std::span<const Dependency> dependencies,
                          const ParseOptions& options) const override {
    return AvroSchema::parse(text, dependencies, options);
  }

  Result<Survey> survey(std::string_view text) const override { return survey_document(text); }
};

}  // namespace

Result<SchemaPtr> parse(std::string_view text) {
  return AvroSchema::parse(text, {}, {.strictness = Strictness::kValid});
}

Result<const Type*> root_of(const SchemaPtr& schema) {
  if (schema && schema->type() == SchemaType::kAvro) return &AvroSchema::of(*schema).root();
  return Error{ErrorCode::kInvalidSchema, fmt::format("expected an Avro schema, but found {}",
                                                      schema ? name_of(schema->type()) : "none")};
}

}  // namespace cadastre::avro

const cadastre::Format& cadastre::avro_format() {
  static const avro::AvroFormat kFormat;
  return kFormat;
}
