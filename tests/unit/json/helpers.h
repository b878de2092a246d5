#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "base/json.h"
#include "expect_result.h"
#include "schema/format.h"

namespace cadastre {

inline SchemaPtr schema_of(std::string_view text, const std::vector<Dependency>& references = {}) {
  return must(json_format().parse(text, references, {}));
}

inline Findings compare(std::string_view writer, std::string_view reader,
                        const CompareOptions& options = {}) {
  return must(schema_of(reader)->compare_as_reader(*schema_of(writer), options));
}

inline bool accepts(const Schema& schema, std::string_view document) {
  return schema.encode(document, {}).ok();
}

inline void expect_proof(const Schema& writer, const Schema& reader, const Example& example) {
  EXPECT_EQ(must(writer.encode(example.json, {})), example.bytes);
  const Result<std::string> read = reader.decode(example.bytes, {});
  ASSERT_FALSE(read.ok()) << example.json;
  EXPECT_EQ(example.outcome, "fails: " + read.error().message);
}

inline std::string text_of_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace cadastre
