#pragma once

#include <string>

#include "schema/protobuf/model.h"
#include "schema/protobuf/symbols.h"

// Options between text and the bytes of FieldOptions and its kin. This needs no descriptor pool, so
// it works on files that libprotobuf would refuse.
namespace cadastre::proto {

// An option that nothing declares, or whose value does not fit its declaration, has no binary form
// and is left out.
std::string encode_options(const Options& options, OptionSite site, const Symbols& symbols);

// Replaces the bytes that from_descriptor() kept in a now linked file with named options. A number
// that nothing declares has no name and is left out.
void decode_options(File& file);

}  // namespace cadastre::proto
