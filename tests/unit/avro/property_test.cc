#include <fmt/core.h>

#include <random>

#include "cadastre/avro.h"
#include "fixtures.h"
#include "schema/avro/avro_schema.h"

namespace cadastre::avro {
namespace {

// Makes the same schema from the same seed, but for the choices that `drift` disturbs.
class RandomSchema {
 public:
  explicit RandomSchema(unsigned drift) : drift_(drift), drifts_(drift != 0) {}

  // Each part has a seed of its own, so that a change stays local.
  std::string type(unsigned seed, int depth = 0, bool in_union = false) {
    std::mt19937 random(seed);
    const auto pick = [&](unsigned count) {
      const auto steady = random();
      return (drifts_ && drift_() % 12 == 0 ? drift_() : steady) % count;
    };
    const std::string name = fmt::format("{}T{}", pick(2) == 0 ? "a." : "b.", seed);
    const auto inner = [&](bool branch = false) { return type(random(), depth + 1, branch); };
    const auto kind = depth == 0 ? 0 : depth > 3 ? 5 : pick(9);
    if (kind <= 1 && !in_union) {
      std::string fields = "{'name':'self','type':['null','" + name + "'],'default':null}";
      for (int i = 0; i < 3; ++i) {
        const std::string field = fmt::format(",{{'name':'f{}','type':{}}}", i, inner());
        if (pick(4) != 0) fields += field;
      }
      if (pick(2) == 0) fields += ",{'name':'g','type':'double','default':1,'z':1,'y':2.50}";
      return record(fields, name);
    }
    if (kind == 2 && !in_union) return "['boolean'," + inner(true) + "]";
    if (kind == 3)
      return (pick(2) == 0 ? "{'type':'array','items':" : "{'type':'map','values':") + inner() +
             "}";
    if (kind == 4)
      return fmt::format("{{'type':'enum','name':'{}','symbols':['A'{}]{}}}", name,
                         pick(2) == 0 ? ",'B'" : "", pick(2) == 0 ? ",'default':'A'" : "");
    if (kind == 6) return fmt::format("{{'type':'fixed','name':'{}','size':{}}}", name, pick(3));
    constexpr const char* kPrimitives[] = {"'null'",   "'int'",   "'long'",  "'float'",
                                           "'double'", "'bytes'", "'string'"};
    return kPrimitives[pick(std::size(kPrimitives))];
  }

 private:
  std::mt19937 drift_;
  const bool drifts_;
};

Json random_value(const Type& type, std::mt19937& random, int depth = 0) {
  const auto inner = [&](const Type* part) { return random_value(*part, random, depth + 1); };
  Json::Array items;
  Json::Object members;
  switch (type.kind) {
    case Kind::kNull:
      return {};
    case Kind::kBoolean:
      return random() % 2 == 0;
    case Kind::kInt:
      return static_cast<int32_t>(random()) >> random() % 32;
    case Kind::kLong:
      return static_cast<int64_t>(random() << 32 | random()) >> random() % 64;
    case Kind::kFloat:
    case Kind::kDouble:
      return Json::Number{fmt::format("{}.25", random() % 1000)};
    // Bytes stay ASCII: a reader that takes them as a string is allowed, and fails on others.
    case Kind::kBytes:
    case Kind::kFixed:
      return std::string(type.kind == Kind::kFixed ? type.size : random() % 4, '\1');
    case Kind::kString:
      return std::string(random() % 20, 'x') + "é";
    case Kind::kEnum:
      return type.symbols[random() % type.symbols.size()];
    case Kind::kArray:
      while (random() % 2 == 0) items.push_back(inner(type.element));
      return items;
    case Kind::kMap:
      while (random() % 2 == 0)
        members.push_back({std::to_string(members.size()), inner(type.element)});
      return members;
    case Kind::kRecord:
      for (const Field& field : type.fields) members.push_back({field.name, inner(field.type)});
      return members;
    case Kind::kUnion:
      break;
  }
  const Type* branch = type.branches[depth > 6 ? 0 : random() % type.branches.size()];
  if (branch->kind == Kind::kNull) return {};
  return Json::Object{{std::string(branch->label()), inner(branch)}};
}

TEST(AvroProperties, PrintingIsStable) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const SchemaPtr parsed = schema(RandomSchema(0).type(seed));
    const SchemaPtr again = schema(parsed->text());
    EXPECT_EQ(again->text(), parsed->text());
    EXPECT_TRUE(again->equivalent(*parsed)) << seed;
    const std::string normal = must(parsed->normalized_text());
    EXPECT_EQ(must(schema(normal)->normalized_text()), normal);
  }
}

TEST(AvroProperties, CompatibleDataReadsAndEveryExampleFails) {
  int compatible = 0;
  int refused = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    const SchemaPtr writer = schema(RandomSchema(0).type(seed));
    const SchemaPtr reader = schema(RandomSchema(seed + 1).type(seed));
    const Findings findings = must(reader->compare_as_reader(*writer, {.examples = true}));
    const Result<JsonReader> plan = JsonReader::create(writer, reader);
    for (const Finding& finding : findings) {
      ASSERT_TRUE(finding.example) << finding.why_no_example;
      EXPECT_TRUE(writer->decode(finding.example->bytes, {}));
      EXPECT_FALSE(plan && plan->read(finding.example->bytes));
    }
    ++(findings.empty() ? compatible : refused);
    std::mt19937 random(seed);
    for (int i = 0; i < 10; ++i) {
      const std::string value = random_value(*must(root_of(writer)), random).dump();
      const std::string bytes = must(writer->encode(value, {}));
      EXPECT_EQ(must(writer->decode(bytes, {})), value);
      if (!findings.empty()) continue;
      EXPECT_TRUE(reader->encode(must(must(plan).read(bytes)), {}));
    }
  }
  EXPECT_GT(compatible, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace cadastre::avro
