#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "cadastre/result.h"
#include "cadastre/serde.h"

// The methods that the Avro and the Protobuf classes have in common.
namespace cadastre {

template <typename Record, typename Writer>
class TypedSerializer {
 public:
  // Does now what the first record would do, so that a wrong subject or schema shows at once.
  Result<void> prepare() const { return writer_.prepare(); }

  // Reuses the memory of `out`, which after an error holds nothing of use. A record that does not
  // fit the schema is kInvalidData.
  Result<void> serialize(const Record& record, Payload& out) const {
    return writer_.write(std::addressof(record), out);
  }

  Result<Payload> serialize(const Record& record) const {
    Payload payload;
    if (Result<void> done = serialize(record, payload); !done) return std::move(done).error();
    return payload;
  }

  // A null pointer gives a null payload.
  Result<Payload> serialize_nullable(const Record* record) const {
    return record ? serialize(*record) : Payload{};
  }

 protected:
  explicit TypedSerializer(Writer writer) : writer_(std::move(writer)) {}

 private:
  Writer writer_;
};

// A wrong magic byte, or a truncated or corrupt message, is kInvalidData and says which. An unknown
// id or GUID is kSchemaNotFound.
template <typename Record, typename Reader>
class TypedDeserializer {
 public:
  // Reuses the memory of `out`. False for a null payload, which leaves `out` as it is.
  Result<bool> deserialize(const PayloadView& payload, Record& out) const {
    if (!payload.bytes) return false;
    if (Result<void> done = reader_.read(payload, std::addressof(out)); !done)
      return std::move(done).error();
    return true;
  }

  // Empty for a null payload.
  Result<std::optional<Record>> deserialize(const PayloadView& payload) const {
    std::optional<Record> record;
    if (!payload.bytes) return record;
    if (Result<bool> done = deserialize(payload, record.emplace()); !done)
      return std::move(done).error();
    return record;
  }

 protected:
  explicit TypedDeserializer(Reader reader) : reader_(std::move(reader)) {}

 private:
  Reader reader_;
};

}  // namespace cadastre
