#pragma once

#include <string>
#include <string_view>

#include "cadastre/client.h"
#include "schema/format.h"

namespace cadastre::serde {

// The subject that a reference means, when the schema that has it lives under `referrer`.
std::string seen_from(std::string_view referrer, std::string_view subject);

// Parses a schema after fetching and parsing all that it refers to. `subject` is where the schema
// lives: references are read in that subject's context.
Result<SchemaPtr> load_schema(const Client& client, const SchemaDefinition& definition,
                              std::string_view subject);
// The same for a registry's answer. `subject` is used if the answer names none.
Result<SchemaPtr> load_registered(const Client& client, const RegisteredSchema& schema,
                                  std::string_view subject);

// Fails unless the schema is of the format that the serializer or deserializer handles.
Result<void> require_type(const SchemaDefinition& schema, SchemaType type);

}  // namespace cadastre::serde
