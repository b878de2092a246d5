#include "registry/content.h"

#include <fmt/core.h>

#include <array>
#include <atomic>

#include "base/json_fields.h"
#include "base/try.h"
#include "registry/metadata.h"
#include "registry/rule_set.h"

namespace cadastre::registry {
namespace {

constexpr size_t kGuidMemberBytes = std::string_view(R"("guid":"",)").size() + 36;

Result<Reference> read_reference(const Json& object) {
  if (!object.is_object()) return wrong_kind("reference", "an object", object);
  std::optional<std::string> name = TRY(string_member(object, "name"));
  std::optional<std::string> subject = TRY(string_member(object, "subject"));
  const std::optional<int> version = TRY(int_member(object, "version"));
  if (!name || !subject || !version)
    return Error{ErrorCode::kInvalidSchema,
                 fmt::format("Invalid reference {}: it needs a name, a subject and a version.",
                             object.dump())};
  return Reference{std::move(*name), std::move(*subject), *version};
}

// Most schemas have nothing but a type, and those point to one constant.
std::shared_ptr<const Attributes> share(Attributes attributes) {
  static const Attributes kPlain[] = {
      {SchemaType::kAvro}, {SchemaType::kProtobuf}, {SchemaType::kJson}};
  for (const Attributes& plain : kPlain)
    if (attributes == plain) return {std::shared_ptr<void>(), &plain};
  return std::make_shared<Attributes>(std::move(attributes));
}

Md5 guid_of(std::string_view text, const Attributes& attributes) {
  std::string rest;
  for (const Reference& reference : attributes.references) {
    rest += reference.name;
    rest += reference.subject;
    for (const int shift : {24, 16, 8, 0}) rest += static_cast<char>(reference.version >> shift);
  }
  append_metadata_bytes(attributes.metadata, rest);
  append_rule_set_bytes(attributes.rule_set, rest);
  return md5({text, rest});
}

// The sum of the hashes of the pieces between punctuation. Free of branches, as it runs on every
// record of a replay.
uint64_t shape_of(std::string_view text) {
  static constexpr std::array<uint64_t, 256> kEndsPiece = [] {
    std::array<uint64_t, 256> masks{};
    for (const unsigned char c : std::string_view("{}[],")) masks[c] = ~uint64_t{0};
    return masks;
  }();
  const auto scramble = [](uint64_t x) { return (x ^ (x >> 29)) * (x * 2 + 0x9E3779B97F4A7C15); };
  uint64_t sum = 0;
  uint64_t piece = 0;
  for (const unsigned char byte : text) {
    const uint64_t ends = kEndsPiece[byte];
    sum += scramble(piece & ends);
    piece = (piece * 33 + byte) & ~ends;
  }
  return sum + scramble(piece);
}

void append_attributes(const Attributes& attributes, std::string& out) {
  out += R"("schemaType":")";
  out += name_of(attributes.type);
  out += "\",";
  Json::Array references;
  for (const auto& [name, subject, version] : attributes.references)
    references.emplace_back(
        Json::Object{{"name", name}, {"subject", subject}, {"version", version}});
  const auto append = [&](std::string_view key, const Json& value) {
    if (!value.is_null()) out += fmt::format(R"("{}":{},)", key, value.dump());
  };
  if (!references.empty()) append("references", std::move(references));
  append("metadata", attributes.metadata);
  append("ruleSet", attributes.rule_set);
}

}  // namespace

Result<Attributes> read_attributes(const Json& object) {
  Attributes attributes;
  const std::string type_name = TRY(string_member(object, "schemaType")).value_or("AVRO");
  const std::optional<SchemaType> type = parse_schema_type(type_name.empty() ? "AVRO" : type_name);
  if (!type)
    return Error{
        ErrorCode::kInvalidSchema,
        fmt::format("Invalid schema type {}. Use AVRO, JSON or PROTOBUF.", quote(type_name))};
  attributes.type = *type;
  for (const Json& reference : TRY(array_member(object, "references")))
    attributes.references.push_back(TRY(read_reference(reference)));
  attributes.metadata = TRY(canonical_metadata(object.find("metadata")));
  attributes.rule_set = TRY(canonical_rule_set(object.find("ruleSet")));
  return attributes;
}

Content::Content(std::string_view text, Attributes attributes, std::optional<Md5> stored_guid)
    : attributes_(share(std::move(attributes))),
      guid_(stored_guid ? *stored_guid : guid_of(text, *attributes_)),
      has_stored_guid_(stored_guid.has_value()),
      shape_(shape_of(text)) {
  static std::atomic<uint64_t> serials = 0;
  serial_ = ++serials;
  std::string json;
  json.reserve(text.size() * 3 / 2 + 128);
  json += R"("guid":")" + to_uuid(guid_) + "\",";
  append_attributes(*attributes_, json);
  json += R"("schema":)";
  text_offset_ = json.size();
  append_quoted(json, text);
  json += '}';
  json_ = std::string(json);  // A copy has no spare capacity.
}

std::string Content::text() const { return std::move(parse_json(quoted_text())->as_string()); }

std::string_view Content::quoted_text() const {
  return json().substr(text_offset_, json_.size() - text_offset_ - 1);
}

std::string_view Content::json_without_guid() const { return json().substr(kGuidMemberBytes); }

}  // namespace cadastre::registry
