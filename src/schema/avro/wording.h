#pragma once

#include "schema/avro/pair_graph.h"
#include "schema/finding.h"

namespace cadastre::avro {

// The rule, path, message, fix and additional information for the difference that ends `trail`.
Finding word_finding(Trail trail, Direction direction);

}  // namespace cadastre::avro
