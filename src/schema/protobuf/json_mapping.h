#pragma once

#include <string>
#include <string_view>

#include "cadastre/result.h"

namespace google::protobuf {
class Message;
}

// Records between bytes and Protobuf's JSON mapping. A failure is kInvalidData; between bytes and
// JSON, so is anything that libprotobuf would drop.
namespace cadastre::proto {

Result<std::string> json_to_bytes(std::string_view json,
                                  const google::protobuf::Message& prototype);
Result<std::string> bytes_to_json(std::string_view bytes,
                                  const google::protobuf::Message& prototype);

// Fails if a required field is missing, or if to_json() would leave something out.
Result<void> check_whole(const google::protobuf::Message& record);

// `with_defaults` also prints the fields that are left out for having their default value.
Result<std::string> to_json(const google::protobuf::Message& record, bool with_defaults = false);

// The same record always gives the same bytes.
std::string to_bytes(const google::protobuf::Message& record);

}  // namespace cadastre::proto
