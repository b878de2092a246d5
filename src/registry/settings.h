#pragma once

#include <cstddef>

namespace cadastre::registry {

struct RegistrySettings {
  int max_schema_depth = 256;
  // Direct and indirect ones, of one schema.
  size_t max_references = 2000;
  size_t max_subject_bytes = 1024;
  double max_comparison_seconds = 10;
  // Leave out the refusals that Confluent does not make.
  bool confluent_verdicts = false;
};

}  // namespace cadastre::registry
