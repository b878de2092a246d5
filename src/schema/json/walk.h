#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "schema/json/comparison.h"

namespace cadastre::json_schema {

// A pair of terms, and the shortest way to it from the two roots.
struct Visit {
  const Term* writer = nullptr;
  const Term* reader = nullptr;
  const Visit* parent = nullptr;
  // Where in the parent it is.
  Place place = {};
  // Both sides check the same, or are parts of two that do; only annotations can differ.
  bool within_same = false;
};

// What a rule says of a place in a pair.
struct Remark {
  const Rule* rule = nullptr;
  const Visit* visit = nullptr;
  Place place = {};
};

struct Difference : Remark {
  // For rules about a whole combination: what is probably wrong inside it.
  std::optional<Remark> cause = {};
};

struct Walk {
  // The pairs that were looked at, each once however many paths lead to it.
  std::deque<Visit> visits;
  // Pairs looked at only to find a cause.
  std::deque<Visit> side_visits;
  // The harmless ones only if the options ask for them.
  std::vector<Difference> differences;
};

// Goes breadth first through all pairs that differ.
Walk walk(Comparison& comparison, const Node& writer, const Node& reader);

}  // namespace cadastre::json_schema
