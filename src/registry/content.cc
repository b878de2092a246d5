#include "registry/content.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <random>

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

// A sum over the pairs of neighbouring bytes, with all punctuation alike, so that moving an item
// changes nothing. One product for each byte, as it runs on every record of a replay.
uint64_t shape_of(std::string_view text) {
  struct Factors {
    uint64_t as_first;
    uint64_t as_second;
  };
  static const std::array<Factors, 256> kFactors = [] {
    std::array<Factors, 256> factors{};
    std::mt19937_64 random(std::random_device{}());
    for (Factors& byte : factors) byte = {random() | 1, random() | 1};
    // The product of these overflows to zero, so a run of punctuation counts as one mark.
    const Factors punctuation{(random() | 1) << 32, (random() | 1) << 32};
    for (const unsigned char mark : std::string_view("{}[],\n")) factors[mark] = punctuation;
    return factors;
  }();
  uint64_t sum = 0;
  uint64_t before = kFactors[','].as_first;
  for (const unsigned char byte : text) {
    sum += before * kFactors[byte].as_second;
    before = kFactors[byte].as_first;
  }
  return sum + before * kFactors[','].as_second;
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
  json.append(R"("guid":")").append(to_uuid(guid_)).append("\",");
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
