#pragma once

#include <string>
#include <vector>

#include "expect_result.h"
#include "schema/format.h"

namespace cadastre::avro {

// Tests write JSON with single quotes, which keeps their tables readable.
inline std::string json(std::string text) {
  for (char& c : text)
    if (c == '\'') c = '"';
  return text;
}

inline std::string record(const std::string& fields, const std::string& name = "R") {
  return json("{'type':'record','name':'" + name + "','fields':[" + fields + "]}");
}

inline SchemaPtr schema(const std::string& text, const std::vector<Dependency>& dependencies = {}) {
  return must(avro_format().parse(json(text), dependencies, {}));
}

}  // namespace cadastre::avro
