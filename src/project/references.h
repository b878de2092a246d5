#pragma once

#include <vector>

#include "project/workspace.h"

namespace cadastre::project {

// The references to register a linked file with, such that clients can read it: its edges, and for
// JSON Schema also what it reaches through them. A layout that clients cannot read is an error.
Result<std::vector<SchemaFile::Edge>> references_to_register(const SchemaFile& file);

}  // namespace cadastre::project
