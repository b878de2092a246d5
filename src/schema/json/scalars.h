#pragma once

#include <span>
#include <vector>

#include "schema/json/node.h"
#include "schema/json/validator.h"

namespace cadastre::json_schema {

// Values of one scalar type that stand a good chance of fitting all of `nodes`, the most natural
// first. They are guesses, to be checked. `spare` asks for about that many more. The work is
// charged to `budget`.
std::vector<Json> guess_scalars(Types type, std::span<const Node* const> nodes, size_t spare,
                                Validator& budget);

// The least length or count that the nodes' bounds of this keyword allow.
size_t least_count(std::span<const Node* const> nodes, Keyword keyword);

}  // namespace cadastre::json_schema
