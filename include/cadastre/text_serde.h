#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cadastre/client.h"
#include "cadastre/result.h"
#include "cadastre/serde.h"

namespace cadastre {

// Turns records written as JSON text into messages of any format. Avro takes its standard JSON
// encoding and Protobuf its JSON mapping; with a JSON Schema this is the validating serializer.
// Safe to call from any thread; copies share their state.
class TextSerializer {
 public:
  // Makes no request: the first record does. kRegister and kLookup need `schema`; kLatest and
  // kFixedId write with the registry's, and use `schema` only for a strategy's record name.
  // `record_name` picks a Protobuf message other than the first, or stands in for that schema.
  static Result<TextSerializer> create(Client client, SerializerSettings settings,
                                       std::optional<SchemaDefinition> schema = std::nullopt,
                                       std::string record_name = {});

  // Does now what the first record would do, so that a wrong subject or schema shows at once.
  Result<void> prepare() const;

  // std::nullopt gives a null payload and makes no request. A record that does not fit the schema
  // is kInvalidData, with the place and the cause.
  Result<Payload> serialize(std::optional<std::string_view> json) const;

 private:
  struct State;
  explicit TextSerializer(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

struct TextRecord {
  std::optional<std::string> json;  // Empty for a null payload.
  RegisteredSchemaPtr schema;       // The writer's; null for a null payload.
};

// Turns messages of any format into JSON text, by the schema that each names. JSON Schema records
// are validated. Safe to call from any thread; copies share their state.
class TextDeserializer {
 public:
  explicit TextDeserializer(Client client, DeserializerSettings settings = {});

  // A wrong magic byte, or a truncated or corrupt message, is kInvalidData and says which. An
  // unknown id or GUID is kSchemaNotFound.
  Result<TextRecord> deserialize(PayloadView payload) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace cadastre
