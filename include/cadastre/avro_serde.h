#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "cadastre/avro_mapping.h"
#include "cadastre/client.h"
#include "cadastre/result.h"
#include "cadastre/serde.h"
#include "cadastre/typed_serde.h"

// Each class here is safe to call from any thread, and its copies share their state. None makes a
// request before its first record, or for a null one.
namespace cadastre {

namespace detail {

class AvroWriter {
 public:
  AvroWriter(Client client, SerializerSettings settings, std::optional<SchemaDefinition> schema,
             const avro::detail::Shape& shape);
  Result<void> prepare() const;
  Result<void> write(const void* record, Payload& out) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

class AvroReader {
 public:
  AvroReader(Client client, DeserializerSettings settings, const avro::detail::Shape& shape);
  Result<void> read(const PayloadView& payload, void* out) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace detail

// Writes values of a type that has an avro_mapping, or of a standard type.
template <typename Record>
class AvroSerializer : public TypedSerializer<Record, detail::AvroWriter> {
 public:
  // kRegister and kLookup need `schema`. kLatest and kFixedId write with the registry's, matching
  // members to its fields by name, and use `schema` only for a strategy's record name.
  AvroSerializer(Client client, SerializerSettings settings,
                 std::optional<SchemaDefinition> schema = std::nullopt)
      : AvroSerializer::TypedSerializer({std::move(client), std::move(settings), std::move(schema),
                                         avro::detail::shape_of<Record>()}) {}
};

// Reads such values. Each writer's schema is matched to the reader's and to the type once. Without
// `avro_reader_schema` in the settings, each writer's schema needs a field for every member.
template <typename Record>
class AvroDeserializer : public TypedDeserializer<Record, detail::AvroReader> {
 public:
  explicit AvroDeserializer(Client client, DeserializerSettings settings = {})
      : AvroDeserializer::TypedDeserializer(
            {std::move(client), std::move(settings), avro::detail::shape_of<Record>()}) {}
};

}  // namespace cadastre
