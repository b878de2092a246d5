#include <fmt/core.h>

#include <unordered_set>

#include "base/try.h"
#include "schema/format.h"
#include "schema/json/compare.h"
#include "schema/json/document.h"
#include "schema/json/outline.h"
#include "schema/json/uri.h"
#include "schema/json/validator.h"

namespace cadastre {
namespace json_schema {
namespace {

// Enough for any honest schema, and an end to one that blows up.
constexpr int64_t kStepsPerRecord = 5'000'000;
constexpr int64_t kStepsPerByte = 1'000;

class JsonSchema final : public Schema {
 public:
  explicit JsonSchema(DocumentPtr document)
      : document_(std::move(document)), text_(document_->json.dump()) {}

  const DocumentPtr& document() const { return document_; }

  SchemaType type() const override { return SchemaType::kJson; }
  size_t footprint() const override {
    return document_->allowance.footprint() + document_->nodes.size() * sizeof(Node) / 2;
  }
  const std::string& text() const override { return text_; }
  Result<std::string> render(std::string_view) const override { return text_; }
  bool equivalent(const Schema& other) const override { return text_ == other.text(); }

  Result<std::string> normalized_text() const override {
    Json sorted = document_->json;
    sorted.sort_keys();
    return sorted.dump();
  }

  Result<Findings> compare_as_reader(const Schema& writer,
                                     const CompareOptions& options) const override {
    return compare(*static_cast<const JsonSchema&>(writer).document_, *document_, options);
  }

  std::vector<std::string> top_level_fields() const override {
    return json_schema::top_level_fields(*document_);
  }
  std::vector<OutlineEntry> outline() const override { return json_schema::outline(*document_); }
  std::vector<TaggedEntity> tags() const override { return json_schema::tags(*document_); }
  Result<std::string> text_with_tags(std::span<const TaggedEntity> add,
                                     std::span<const TaggedEntity> remove) const override {
    return json_schema::text_with_tags(*document_, add, remove);
  }

  Result<RecordType> record_type(std::string_view name) const override {
    std::string title = title_of(*document_);
    if (name.empty() || name == title) return RecordType{std::move(title), {}};
    return Error{ErrorCode::kInvalidData,
                 fmt::format("The schema has no record type {}; its title is {}.", quote(name),
                             quote(title))};
  }

  Result<std::string> encode(std::string_view json, const MessagePath&) const override {
    return validated(json);
  }
  Result<std::string> decode(std::string_view bytes, const MessagePath&) const override {
    return validated(bytes);
  }

 private:
  Result<std::string> validated(std::string_view text) const {
    const Json record = TRY(parse_json(text, {.error_code = ErrorCode::kInvalidData}));
    const int64_t steps = kStepsPerRecord + kStepsPerByte * std::ssize(text);
    if (Validator(steps).check(*document_->root, record) != true)
      return Error{ErrorCode::kInvalidData, Validator(2 * steps).explain(*document_->root, record)};
    std::string compact;
    compact.reserve(text.size());
    record.dump_to(compact);
    return compact;
  }

  const DocumentPtr document_;
  const std::string text_;
};

Result<std::shared_ptr<Document>> read_document(std::string_view text,
                                                const ParseOptions& options) {
  const Allowance allowance(options.strictness);
  Json json = TRY(parse_json(text, {.trailing_text = true,
                                    .max_depth = options.max_depth,
                                    .error_code = ErrorCode::kInvalidSchema,
                                    .most_tokens = allowance.most_tokens()}));
  respell_numbers(json);
  auto document = std::make_shared<Document>(text, std::move(json), allowance);
  if (has_shape(document->json, Shape::kSchema)) return document;
  return document->error(document->json,
                         fmt::format("a JSON Schema is an object, true or false, but this is {}",
                                     document->json.kind_name()));
}

Result<void> check_field_names(const Document& document) {
  for (const auto& [name, schema] : document.root->properties)
    if (name.starts_with("$$"))
      return document.error(
          *schema->source,
          fmt::format("the property {} starts with \"$$\", which is reserved; rename it",
                      quote(name)));
  return {};
}

class JsonFormat final : public Format {
 public:
  Result<SchemaPtr> parse(std::string_view text, std::span<const Dependency> dependencies,
                          const ParseOptions& options) const override {
    const std::shared_ptr<Document> document = TRY(read_document(text, options));
    std::vector<NamedDocument> references;
    references.reserve(dependencies.size());
    for (const Dependency& dependency : dependencies)
      references.push_back(
          {dependency.name, &static_cast<const JsonSchema&>(*dependency.schema).document()});
    TRY(load(*document, references, options.strictness == Strictness::kStored));
    if (options.validate_fields) TRY(check_field_names(*document));
    return std::make_shared<const JsonSchema>(document);
  }

  Result<Survey> survey(std::string_view text) const override {
    const DocumentPtr document = TRY(read_document(text, {.strictness = Strictness::kStored}));
    Survey survey;
    for (const Resource& resource : document->resources) {
      if (!resource.uri.starts_with(kDefaultBase))
        survey.provides.push_back(resource.uri);
      else if (resource.uri != kDefaultBase)
        survey.provides.push_back(percent_decoded(resource.uri.substr(kDefaultBase.size())));
    }
    std::optional<JsonPositions> positions;
    std::unordered_set<std::string> seen;
    for (const auto& [reference, resource] : document->addressed_refs) {
      const std::string_view address = Reference(reference->as_string()).address;
      std::string name = resolve_uri(resource->uri, address);
      if (document->resource_by_uri.contains(name) || draft_at(name)) continue;
      if (name.starts_with(kDefaultBase)) name = address;
      if (!seen.insert(name).second) continue;
      if (!positions) positions.emplace(text);
      survey.needs.push_back({std::move(name), positions->of(*reference).line});
    }
    return survey;
  }
};

}  // namespace
}  // namespace json_schema

const Format& json_format() {
  static const json_schema::JsonFormat format;
  return format;
}

}  // namespace cadastre
