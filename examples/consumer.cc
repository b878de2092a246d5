// Prints the first parcels of a topic, whichever version of the schema they were written with.

#include <cadastre/avro_serde.h>
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafkacpp.h>

#include <cstdlib>
#include <iostream>
#include <memory>

#include "parcel.h"

namespace {

int fail(const std::string& message) {
  std::cerr << message << '\n';
  return 1;
}

cadastre::PayloadView value_of(RdKafka::Message& message) {
  cadastre::PayloadView value;
  if (message.payload()) value.bytes.emplace(static_cast<char*>(message.payload()), message.len());
  // The C interface gives a view of the header, where the C++ one would copy it.
  rd_kafka_headers_t* headers = nullptr;
  const void* header = nullptr;
  size_t size = 0;
  if (!rd_kafka_message_headers(message.c_ptr(), &headers) &&
      !rd_kafka_header_get_last(headers, schema_header_name(cadastre::RecordPart::kValue), &header,
                                &size))
    value.header = {static_cast<const char*>(header), size};
  return value;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return fail("Usage: consumer REGISTRY_URL BROKERS TOPIC COUNT");

  const auto client = cadastre::Client::create({.urls = {argv[1]}});
  if (!client) return fail(client.error().message);
  const cadastre::AvroDeserializer<Parcel> deserializer(
      *client, {.avro_reader_schema = cadastre::SchemaDefinition{.text = kParcelSchema}});

  std::string error;
  const std::unique_ptr<RdKafka::Conf> conf(RdKafka::Conf::create(RdKafka::Conf::CONF_GLOBAL));
  if (conf->set("bootstrap.servers", argv[2], error) || conf->set("group.id", "parcels", error) ||
      conf->set("auto.offset.reset", "earliest", error) ||
      conf->set("enable.auto.commit", "false", error))
    return fail(error);
  const std::unique_ptr<RdKafka::KafkaConsumer> consumer(
      RdKafka::KafkaConsumer::create(conf.get(), error));
  if (!consumer) return fail(error);
  if (const RdKafka::ErrorCode refusal = consumer->subscribe({argv[3]}))
    return fail(RdKafka::err2str(refusal));

  for (int left = std::atoi(argv[4]); left > 0; --left) {
    const std::unique_ptr<RdKafka::Message> message(consumer->consume(60'000));
    if (message->err()) return fail(message->errstr());
    const auto parcel = deserializer.deserialize(value_of(*message));
    if (!parcel)
      std::cerr << "offset " << message->offset() << ": " << parcel.error().message << '\n';
    else if (const std::optional<Parcel>& found = *parcel)
      std::cout << found->code << ": " << found->grams << " g, " << found->note.value_or("no note")
                << '\n';
    else
      std::cout << "tombstone\n";
  }
  consumer->close();
}
