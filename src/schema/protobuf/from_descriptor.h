#pragma once

#include <memory>

#include "cadastre/result.h"
#include "schema/protobuf/model.h"

namespace google::protobuf {
class FileDescriptorProto;
}

namespace cadastre::proto {

enum class KeepOptions { kNo, kYes };

// The result is not linked. Options can be named only once it is, so each list of them is kept as
// one option with no name and the bytes for its value, for decode_options().
Result<std::unique_ptr<File>> from_descriptor(const google::protobuf::FileDescriptorProto& proto,
                                              KeepOptions keep);

}  // namespace cadastre::proto
