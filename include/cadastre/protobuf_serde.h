#pragma once

#include <memory>
#include <utility>

#include "cadastre/client.h"
#include "cadastre/result.h"
#include "cadastre/serde.h"
#include "cadastre/typed_serde.h"

namespace google::protobuf {
class Descriptor;
class Message;
}  // namespace google::protobuf

// Each class here is safe to call from any thread, and its copies share their state. None makes a
// request before its first record, or for a null one.
namespace cadastre {

namespace detail {

class ProtobufWriter {
 public:
  // Asking a message for its type takes time, so it is done only if the C++ type does not tell.
  enum class TypeCheck { kDone, kForEachMessage };

  ProtobufWriter(Client client, SerializerSettings settings,
                 const google::protobuf::Descriptor* type, TypeCheck check);
  Result<void> prepare() const;
  Result<void> write(const google::protobuf::Message* message, Payload& out) const;

 private:
  struct State;
  const google::protobuf::Descriptor* type_to_check_;
  std::shared_ptr<State> state_;
};

class ProtobufReader {
 public:
  ProtobufReader(Client client, DeserializerSettings settings,
                 const google::protobuf::Descriptor* type);
  Result<void> read(const PayloadView& payload, google::protobuf::Message* out) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace detail

// Writes messages of one generated class. Each import that is not built into registries is
// registered or looked up first, under its path, and becomes a reference. With kLatest or
// kFixedId, the registry's schema must be able to read the class.
template <typename Message>
class ProtobufSerializer : public TypedSerializer<Message, detail::ProtobufWriter> {
 public:
  ProtobufSerializer(Client client, SerializerSettings settings)
      : ProtobufSerializer::TypedSerializer({std::move(client), std::move(settings),
                                             Message::descriptor(),
                                             detail::ProtobufWriter::TypeCheck::kDone}) {}
};

// The same for the messages of a descriptor, which must outlive the serializer.
class DynamicProtobufSerializer
    : public TypedSerializer<google::protobuf::Message, detail::ProtobufWriter> {
 public:
  DynamicProtobufSerializer(Client client, SerializerSettings settings,
                            const google::protobuf::Descriptor& type)
      : TypedSerializer({std::move(client), std::move(settings), &type,
                         detail::ProtobufWriter::TypeCheck::kForEachMessage}) {}
};

// Reads into a generated class. The writer may have used any version of the message; one that used
// a message of another full name is refused.
template <typename Message>
class ProtobufDeserializer : public TypedDeserializer<Message, detail::ProtobufReader> {
 public:
  explicit ProtobufDeserializer(Client client, DeserializerSettings settings = {})
      : ProtobufDeserializer::TypedDeserializer(
            {std::move(client), std::move(settings), Message::descriptor()}) {}
};

// Reads messages of any type, by the writer's schema alone.
class DynamicProtobufDeserializer {
 public:
  explicit DynamicProtobufDeserializer(Client client, DeserializerSettings settings = {});

  // Null for a null payload. The pointer keeps the message's descriptor alive.
  Result<std::shared_ptr<google::protobuf::Message>> deserialize(const PayloadView& payload) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace cadastre
