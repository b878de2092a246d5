#include <algorithm>
#include <random>

#include "json/helpers.h"

namespace cadastre {
namespace {

// Small schemas and documents over a few names and numbers, so that the two often meet.
//
// It leaves out what docs/json-schema.md lists as passing though it can break data: keywords
// without their `type`, defaults, and the unevaluated keywords beside a combination.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  // Some have the keywords of two kinds.
  Json schema(int depth) {
    Json made = one_kind(depth);
    if (depth == 0 || below(4) != 0 || !made.is_object()) return made;
    const Json more = one_kind(depth);
    if (!more.is_object() || (more.find("type") && made.find("type"))) return made;
    for (const auto& [key, value] : more.as_object()) made.set(key, value);
    made.erase("unevaluatedProperties");
    return made;
  }

  Json one_kind(int depth) {
    switch (below(depth > 0 ? 14 : 6)) {
      case 0:
        return Json::Object{{"type", pick({"null", "boolean", "string", "integer"})}};
      case 1:
        return Json::Object{{"enum", Json::Array{scalar(), scalar()}}};
      case 2:
        return with_some(
            {{"type", "string"}},
            {{"minLength", below(3)}, {"maxLength", below(3)}, {"pattern", pick({"^a", "b$"})}});
      case 3:
      case 4:
        return with_some({{"type", pick({"number", "integer", Json::Array{"integer", "null"}})}},
                         {{pick({"minimum", "exclusiveMinimum"}).as_string(), below(3)},
                          {pick({"maximum", "exclusiveMaximum"}).as_string(), below(4)},
                          {"multipleOf", 1 + below(3)}});
      case 5:
        return pick({true, false, Json::Object{}});
      case 6:
      case 7:
        return array_schema(depth - 1);
      case 8:
      case 9:
      case 10:
        return object_schema(depth - 1);
      case 11:
        return with_some({{"if", schema(depth - 1)}, {"then", schema(depth - 1)}},
                         {{"else", schema(depth - 1)}});
      case 12:
        if (below(2) == 0) return Json::Object{{"not", schema(depth - 1)}};
        [[fallthrough]];
      default:
        return Json::Object{{pick({"allOf", "anyOf", "oneOf"}).as_string(), schemas(depth - 1)}};
    }
  }

  // One subschema is replaced, or loses a keyword other than its type, or a list of them grows.
  void mutate(Json& root) {
    std::vector<Json*> found;
    collect(root, found);
    Json& target = *found[below(found.size())];
    if (!target.is_object() || target.as_object().empty() || below(5) == 0) {
      target = schema(1);
      return;
    }
    Json::Member& member = target.as_object()[below(target.as_object().size())];
    if (is_schema_list(member.key) && below(2) == 0)
      member.value.as_array().push_back(schema(1));
    else if (member.key == "properties" && below(2) == 0)
      member.value.set(name(), schema(0));
    else if (member.key.starts_with('m') || member.key.starts_with("exclusive"))
      member.value = 1 + below(4);
    else if (member.key != "type")
      target.erase(std::string(member.key));
  }

  Json document(int depth) {
    const size_t kind = below(depth > 0 ? 5 : 1);
    if (kind == 0) return scalar();
    Json value = kind < 3 ? Json(Json::Array{}) : Json(Json::Object{});
    for (size_t count = below(4); count > 0; --count) {
      if (value.is_array())
        value.as_array().push_back(document(below(depth)));
      else
        value.set(name(), document(below(depth)));
    }
    return value;
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  Json pick(std::initializer_list<Json> values) { return values.begin()[below(values.size())]; }
  std::string name() { return pick({"a", "b", "ab", "c"}).as_string(); }
  Json scalar() {
    return pick({Json(), true, 0, 1, 2, 3, 6, Json::Number{"1.5"}, "", "a", "b", "ab", "abc"});
  }

  Json with_some(Json::Object always, const Json::Object& optional) {
    for (const Json::Member& member : optional)
      if (below(3) == 0) always.push_back(member);
    return always;
  }

  Json schemas(int depth) {
    Json::Array list;
    for (size_t count = 1 + below(3); count > 0; --count) list.push_back(schema(depth));
    return list;
  }

  Json entry(int depth) { return below(12) == 0 ? Json::Object{{"$ref", "#"}} : schema(depth); }

  Json array_schema(int depth) {
    return with_some(
        {{"type", "array"}},
        {{"prefixItems", schemas(0)},
         {"items", entry(depth)},
         {"contains", schema(0)},
         {pick({"minItems", "maxItems", "minContains", "maxContains"}).as_string(), below(3)},
         {"uniqueItems", true}});
  }

  Json object_schema(int depth) {
    return with_some(
        {{"type", "object"}},
        {{"properties", with_some({{"a", entry(depth)}}, {{"b", schema(depth)}})},
         {"required", Json::Array{name()}},
         {pick({"additionalProperties", "unevaluatedProperties"}).as_string(),
          pick({false, schema(0)})},
         {"patternProperties", Json::Object{{pick({"^a", "b$"}).as_string(), schema(0)}}},
         {"propertyNames", Json::Object{{"type", "string"}, {"maxLength", 1 + below(2)}}},
         {"dependentRequired", Json::Object{{name(), Json::Array{name()}}}},
         {pick({"minProperties", "maxProperties"}).as_string(), below(3)}});
  }

  static bool is_schema_list(std::string_view key) {
    return key.ends_with("Of") ? key != "multipleOf" : key == "prefixItems";
  }

  static void collect(Json& schema, std::vector<Json*>& found) {
    found.push_back(&schema);
    if (!schema.is_object()) return;
    for (auto& [key, value] : schema.as_object()) {
      if (key == "properties" || key == "patternProperties") {
        for (Json::Member& member : value.as_object()) collect(member.value, found);
      } else if (is_schema_list(key)) {
        for (Json& item : value.as_array()) collect(item, found);
      } else if (key != "dependentRequired" && value.is_object()) {
        collect(value, found);
      }
    }
  }

  std::mt19937 random_;
};

SchemaPtr in_latest_draft(Json schema) {
  if (schema.is_object()) schema.set("$schema", "https://json-schema.org/draft/2020-12/schema");
  return schema_of(schema.dump());
}

struct Tally {
  int compatible = 0;
  int breaking = 0;
  int examples = 0;
};

void check_pair(const Schema& writer, const Schema& reader,
                const std::vector<std::string>& documents, Tally& tally) {
  SCOPED_TRACE("writer " + writer.text() + "\nreader " + reader.text());
  const Findings findings = must(reader.compare_as_reader(writer, {}));
  Findings full = must(reader.compare_as_reader(writer, {.harmless_too = true, .examples = true}));
  std::erase_if(full, [](const Finding& finding) { return !finding.breaking; });
  EXPECT_EQ(full.size(), findings.size());
  bool shown = false;
  for (const Finding& finding : full) {
    EXPECT_NE(finding.example.has_value(), !finding.why_no_example.empty());
    if (finding.example) expect_proof(writer, reader, *finding.example);
    shown = shown || finding.example;
  }
  tally.compatible += findings.empty();
  const auto breaker = std::ranges::find_if(documents, [&](const std::string& document) {
    return accepts(writer, document) && !accepts(reader, document);
  });
  if (breaker == documents.end()) return;
  EXPECT_FALSE(findings.empty()) << "called compatible, but " << *breaker << " breaks";
  ++tally.breaking;
  tally.examples += shown;
}

TEST(JsonProperties, CompatiblePairsReadRandomDocumentsAndOthersGetExamples) {
  constexpr int kPairs = 500;
  Tally tally;
  for (int seed = 0; seed < kPairs; ++seed) {
    Generator generator(seed);
    const Json before = generator.schema(2);
    Json after = before;
    for (int tries = 0; tries < 9 && after == before; ++tries) generator.mutate(after);
    std::vector<std::string> documents(100);
    for (std::string& document : documents) document = generator.document(2).dump();
    const SchemaPtr one = in_latest_draft(before);
    const SchemaPtr other = in_latest_draft(after);
    check_pair(*one, *other, documents, tally);
    check_pair(*other, *one, documents, tally);
  }
  EXPECT_GT(tally.compatible, kPairs / 2);
  EXPECT_GT(tally.breaking, kPairs / 2);
  EXPECT_GE(tally.examples, tally.breaking * 99 / 100);
}

}  // namespace
}  // namespace cadastre
