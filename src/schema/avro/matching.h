#pragma once

#include <vector>

#include "schema/avro/model.h"

// Which part of a reader's schema takes which part of a writer's. Verdicts and the codec share
// these rules.
namespace cadastre::avro {

bool promotes(Kind writer, Kind reader);
bool names_match(const Type& reader, const Type& writer);

// The branches of a reader's union that may read `writer`, which is no union, best first.
std::vector<int> candidate_branches(const Type& reader, const Type& writer);
// The first of those, which is the one that a reader uses; -1 if there is none.
int best_branch(const Type& reader, const Type& writer);

struct FieldMatch {
  int position = -1;  // In the writer's record.
  int rival = -1;     // A second field that matches too.
};
FieldMatch match_field(const Field& reader, const Type& writer);

}  // namespace cadastre::avro
