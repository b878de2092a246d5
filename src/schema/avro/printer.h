#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "schema/avro/model.h"

namespace cadastre::avro {

using PropsByOwner = std::unordered_map<const Annotated*, Json::Object>;

struct PrintOptions {
  // The top-level types of these are printed by name only.
  std::span<const Document* const> references;
  bool normalize = false;
  const PropsByOwner* replaced_props = nullptr;
  // A type is printed where it is first used, which can be deeper than where it was defined.
  int max_depth = 4096;
};

// The text that Apache Avro for Java gives. `size_hint` only saves reallocations.
Result<std::string> print(const Type& root, const PrintOptions& options, size_t size_hint);

}  // namespace cadastre::avro
