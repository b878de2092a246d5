#pragma once

#include <optional>
#include <string_view>

namespace cadastre {

enum class SchemaType { kAvro, kJson, kProtobuf };

// "AVRO", "JSON" or "PROTOBUF", as in the REST API.
std::string_view name_of(SchemaType type);
// Takes exactly the names above.
std::optional<SchemaType> parse_schema_type(std::string_view name);

}  // namespace cadastre
