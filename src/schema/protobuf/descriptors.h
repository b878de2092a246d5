#pragma once

#include <string>
#include <string_view>

#include "cadastre/result.h"
#include "schema/protobuf/builtins.h"
#include "schema/schema.h"

namespace google::protobuf {
class Descriptor;
class FileDescriptor;
class Message;
}  // namespace google::protobuf

// What serializers need between schemas and libprotobuf's types. Safe to call from any thread.
namespace cadastre::proto {

// An empty dynamic message of the type at `path` in a Protobuf schema: New() makes records, and
// GetDescriptor() is linked. It lives as long as the schema, and so must outlive those records. The
// first call on a schema loads it into libprotobuf. A path to no message is kInvalidData.
Result<const google::protobuf::Message*> prototype_of(const Schema& schema,
                                                      const MessagePath& path);

// The text to register for a file: what a registry stores when it is sent the descriptor. Each
// import for which is_builtin_path() is false needs a reference, named by the import's name().
Result<std::string> schema_text_of(const google::protobuf::FileDescriptor& file);

}  // namespace cadastre::proto
