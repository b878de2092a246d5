#include "schema_properties.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "fuzz.h"
#include "schema/report.h"

namespace cadastre::fuzz {
namespace {

constexpr std::chrono::milliseconds kComparisonTime(300);
constexpr ParseOptions kAsStored = {.strictness = Strictness::kStored};

void check_tagging(const Format& format, const Schema& schema,
                   std::span<const Dependency> dependencies) {
  const std::vector<OutlineEntry> outline = schema.outline();
  std::vector<TaggedEntity> added;
  if (!outline.empty())
    added.push_back({TaggedEntity::Kind::kField, outline.back().path, {"ADDED"}});
  if (const Result<std::string> text = schema.text_with_tags(added, schema.tags()))
    required(format.parse(*text, dependencies, kAsStored), "a retagged schema parses");
}

}  // namespace

std::vector<Dependency> dependencies_from(const Format& format, std::string_view text) {
  if (text.empty()) return {};
  const Result<SchemaPtr> schema = format.parse(text, {}, {});
  if (!schema) return {};
  return {{.name = "base", .subject = "base", .version = 1, .schema = *schema}};
}

SchemaPtr checked_schema(const Format& format, std::string_view text,
                         std::span<const Dependency> dependencies) {
  (void)format.survey(text);
  const Result<SchemaPtr> stored = format.parse(text, dependencies, kAsStored);
  const Result<SchemaPtr> strict = format.parse(text, dependencies, {});
  if (!stored) {
    require(!strict, "what may be registered may be stored", stored.error().message);
    require(stored.error().code == ErrorCode::kInvalidSchema, "a refusal has the schemas' code");
    require(!is_utf8(text) || is_utf8(stored.error().message), "a message is UTF-8");
    return nullptr;
  }
  const Schema& schema = **stored;
  require(!is_utf8(text) || is_utf8(schema.text()), "the stored text is UTF-8");
  const SchemaPtr again =
      required(format.parse(schema.text(), dependencies, kAsStored), "the stored text parses");
  require_same(again->text(), schema.text(), "the stored text is stable");
  check_tagging(format, schema, dependencies);
  (void)schema.top_level_fields();
  (void)schema.render("resolved");
  const Result<std::string> normal = schema.normalized_text();
  const Result<Findings> with_itself =
      again->compare_as_reader(schema, {.deadline = Deadline(kComparisonTime)});
  if (!strict) return nullptr;

  require_same((*strict)->text(), schema.text(), "strictness does not change the text");
  require(schema.equivalent(*again), "a lookup finds the stored text", schema.text());
  // Avro's readers disagree on a field whose alias names another, even within one schema.
  for (const Finding& finding : with_itself ? *with_itself : Findings())
    require(finding.rule == "AMBIGUOUS_FIELD_ALIAS", "a schema can read its own data",
            finding.message);
  const SchemaPtr normalized = required(
      format.parse(required(normal, "a schema has a normal form"), dependencies, kAsStored),
      "the normal form parses");
  require_same(required(normalized->normalized_text(), "the normal form has one"), *normal,
               "the normal form is stable");
  return *strict;
}

Result<Findings> checked_comparison(const Schema& reader, const Schema& writer) {
  const Deadline deadline(kComparisonTime);
  const Result<Findings> plain = reader.compare_as_reader(writer, {.deadline = deadline});
  Result<Findings> full = reader.compare_as_reader(
      writer,
      {.harmless_too = true, .examples = true, .deadline = deadline, .example_deadline = deadline});
  if (!plain || !full) return comparison_timed_out();
  required(parse_json(report_json(*full).dump(), {.max_depth = 10'000}), "a report is JSON");
  std::erase_if(*full, [](const Finding& finding) { return !finding.breaking; });
  require(full->empty() == plain->empty(), "asking for more detail does not change the verdict");
  for (const Finding& finding : *full)
    require(finding.example || !finding.why_no_example.empty(),
            "a finding has an example or says why not", finding.message);
  return full;
}

void check_decoding(const Schema& schema, std::string_view bytes, const MessagePath& path) {
  const Result<std::string> json = schema.decode(bytes, path);
  if (!json) return;
  require(is_utf8(*json), "a decoded record is UTF-8", *json);
  const std::string encoded = required(schema.encode(*json, path), "a decoded record encodes");
  const auto value_of = [](const std::string& text) {
    Json value = required(parse_json(text, {.max_depth = 10'000}), "a decoded record is JSON");
    value.sort_keys();
    return value.dump();
  };
  require_same(value_of(required(schema.decode(encoded, path), "an encoded record decodes")),
               value_of(*json), "a record survives encoding and decoding");
}

std::string damaged(std::string bytes, std::string_view mask) {
  bytes.resize(std::max(bytes.size(), mask.size()));
  // A space changes nothing.
  for (size_t i = 0; i < mask.size(); ++i) bytes[i] ^= mask[i] ^ ' ';
  return bytes;
}

}  // namespace cadastre::fuzz
