#include "relays.h"

#include <cadastre/avro_serde.h>
#include <cadastre/protobuf_serde.h>

#include <map>

#include "post/parcel.pb.h"

namespace {

using namespace cadastre;

struct Parcel {
  int64_t grams = 0;
  std::string code;
  std::optional<std::string> note;
  std::map<std::string, double> fees;
  std::chrono::sys_time<std::chrono::milliseconds> posted;
  avro::Decimal value;
};

void avro_mapping(avro::Fields<Parcel>& fields) {
  fields.add("grams", &Parcel::grams).add("code", &Parcel::code).add("note", &Parcel::note);
  fields.add("fees", &Parcel::fees).add("posted", &Parcel::posted).add("value", &Parcel::value);
}

}  // namespace

Relay avro_relay(const Client& client, const SerializerSettings& settings,
                 const std::string& schema) {
  const SchemaDefinition definition{.text = schema};
  const AvroDeserializer<Parcel> deserializer(client, {.avro_reader_schema = definition});
  const AvroSerializer<Parcel> serializer(client, settings, definition);
  return [=](const Payload& payload) {
    Parcel parcel = must(deserializer.deserialize(payload)).value();
    ++parcel.grams;
    return must(serializer.serialize(parcel));
  };
}

Relay generated_relay(const Client& client, const SerializerSettings& settings) {
  const ProtobufDeserializer<post::Load::Parcel> deserializer(client);
  const ProtobufSerializer<post::Load::Parcel> serializer(client, settings);
  return [=](const Payload& payload) {
    post::Load::Parcel parcel = must(deserializer.deserialize(payload)).value();
    parcel.set_grams(parcel.grams() + 1);
    return must(serializer.serialize(parcel));
  };
}

Relay dynamic_relay(const Client& client, const SerializerSettings& settings) {
  const DynamicProtobufDeserializer deserializer(client);
  return [=](const Payload& payload) {
    const auto parcel = must(deserializer.deserialize(payload));
    const auto* grams = parcel->GetDescriptor()->FindFieldByName("grams");
    const auto* reflection = parcel->GetReflection();
    reflection->SetInt32(parcel.get(), grams, reflection->GetInt32(*parcel, grams) + 1);
    const DynamicProtobufSerializer serializer(client, settings, *parcel->GetDescriptor());
    return must(serializer.serialize(*parcel));
  };
}
