#pragma once

#include "schema/protobuf/model.h"

// Each takes a linked file and leaves it fit only for printing.
namespace cadastre::proto {

// The form of `normalize=true`. Messages keep their order, and numbers their value.
void normalize(File& file);

// The form of `format=ignore_extensions`.
void remove_extensions(File& file);

}  // namespace cadastre::proto
