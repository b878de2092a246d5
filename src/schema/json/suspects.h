#pragma once

#include <functional>
#include <vector>

#include "schema/json/search.h"
#include "schema/json/walk.h"

namespace cadastre::json_schema {

// A change that the rules let pass, but that may break data. Only a document can tell.
struct Suspect : Remark {
  // Ways for a value at the remark's pair to break the reader because of the change.
  std::function<Nodes(Search&)> ways;
};

std::vector<Suspect> find_suspects(Comparison& comparison, const Walk& walk);

}  // namespace cadastre::json_schema
