#include <fstream>

#include "base/json.h"
#include "fixtures.h"

namespace cadastre::avro {
namespace {

std::string rules(const Schema& reader, const Schema& writer) {
  Json::Array names;
  for (const Finding& finding :
       must(reader.compare_as_reader(writer, {.confluent_verdicts = true, .examples = true}))) {
    names.emplace_back(finding.rule);
    // An enum without symbols has no value to show.
    EXPECT_TRUE(finding.example || finding.why_no_example.starts_with("No small value"))
        << finding.message << " " << finding.why_no_example;
  }
  return Json(names).dump();
}

TEST(AvroCorpus, AgreesWithApacheAvroInTextVerdictAndKinds) {
  std::ifstream pairs("../shared/corpus/avro/pairs.jsonl");
  if (!pairs) GTEST_SKIP() << "the corpus is absent";
  int count = 0;
  for (std::string line; std::getline(pairs, line);) {
    SCOPED_TRACE("pair " + std::to_string(++count));
    const Json pair = must(parse_json(line));
    const SchemaPtr older = must(avro_format().parse(pair.find("old")->as_string(), {}, {}));
    const SchemaPtr newer = must(avro_format().parse(pair.find("new")->as_string(), {}, {}));
    EXPECT_EQ(older->text(), pair.find("old_printed")->as_string());
    EXPECT_EQ(rules(*newer, *older), pair.find("backward")->dump());
    EXPECT_EQ(rules(*older, *newer), pair.find("forward")->dump());
  }
  EXPECT_EQ(count, 1500);
}

}  // namespace
}  // namespace cadastre::avro
