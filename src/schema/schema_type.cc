#include "cadastre/schema_type.h"

namespace cadastre {

std::string_view name_of(SchemaType type) {
  constexpr std::string_view kNames[] = {"AVRO", "JSON", "PROTOBUF"};
  return kNames[static_cast<int>(type)];
}

std::optional<SchemaType> parse_schema_type(std::string_view name) {
  for (const SchemaType type : {SchemaType::kAvro, SchemaType::kJson, SchemaType::kProtobuf})
    if (name_of(type) == name) return type;
  return std::nullopt;
}

}  // namespace cadastre
