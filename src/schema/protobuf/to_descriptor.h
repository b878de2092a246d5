#pragma once

#include "cadastre/result.h"
#include "schema/protobuf/model.h"

namespace google::protobuf {
class FileDescriptorProto;
}

namespace cadastre::proto {

// Fills `out`, all but its name, from a linked file. Type names become absolute, and the imports
// are those that it takes to load the result. Fails if a type is not defined.
Result<void> to_descriptor(const File& file, google::protobuf::FileDescriptorProto& out);

}  // namespace cadastre::proto
