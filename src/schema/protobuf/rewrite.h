#pragma once

#include "schema/protobuf/model.h"

// Each takes a linked file and leaves it fit only for printing.
namespace cadastre::proto {

// Which map entry messages become `map<K, V>`: those with the name that protoc gives, or any.
enum class Fold { kEntriesOfProtoc, kEveryEntry };

// The form of `normalize=true`. Messages keep their order, and numbers their value.
void normalize(File& file, Fold fold);

// The form of `format=ignore_extensions`.
void remove_extensions(File& file);

}  // namespace cadastre::proto
