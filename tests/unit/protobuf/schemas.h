#pragma once

#include <string>
#include <vector>

#include "expect_result.h"
#include "schema/format.h"

namespace cadastre {

inline std::string proto3(std::string_view body) {
  return "syntax = \"proto3\";\n" + std::string(body);
}

inline Result<SchemaPtr> try_parse(std::string_view text, const ParseOptions& options = {},
                                   const std::vector<Dependency>& dependencies = {}) {
  return protobuf_format().parse(text, dependencies, options);
}

inline SchemaPtr parsed(std::string_view text, const std::vector<Dependency>& dependencies = {}) {
  return must(try_parse(text, {}, dependencies));
}

inline Dependency dependency(const std::string& path, std::string_view text) {
  return {path, path, 1, parsed(text)};
}

}  // namespace cadastre
