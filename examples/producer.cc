// Sends two parcels to a topic, registering their schema if need be.

#include <cadastre/avro_serde.h>
#include <librdkafka/rdkafkacpp.h>

#include <iostream>
#include <memory>

#include "parcel.h"

namespace {

struct Deliveries : RdKafka::DeliveryReportCb {
  void dr_cb(RdKafka::Message& message) override {
    if (message.err()) failure = message.errstr();
  }
  std::string failure;
};

int fail(const std::string& message) {
  std::cerr << message << '\n';
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return fail("Usage: producer REGISTRY_URL BROKERS TOPIC");
  const std::string topic = argv[3];

  const auto client = cadastre::Client::create({.urls = {argv[1]}});
  if (!client) return fail(client.error().message);
  const cadastre::AvroSerializer<Parcel> serializer(
      *client, {.topic = topic}, cadastre::SchemaDefinition{.text = kParcelSchema});

  std::string error;
  Deliveries deliveries;
  const std::unique_ptr<RdKafka::Conf> conf(RdKafka::Conf::create(RdKafka::Conf::CONF_GLOBAL));
  if (conf->set("bootstrap.servers", argv[2], error) || conf->set("dr_cb", &deliveries, error))
    return fail(error);
  const std::unique_ptr<RdKafka::Producer> producer(RdKafka::Producer::create(conf.get(), error));
  if (!producer) return fail(error);

  for (const Parcel& parcel : {Parcel{"P-1", 1200, "fragile"}, Parcel{"P-2", 80, std::nullopt}}) {
    auto payload = serializer.serialize(parcel);
    if (!payload) return fail(payload.error().message);
    const RdKafka::ErrorCode refusal = producer->produce(
        topic, RdKafka::Topic::PARTITION_UA, RdKafka::Producer::RK_MSG_COPY, payload->bytes->data(),
        payload->bytes->size(), parcel.code.data(), parcel.code.size(), 0, nullptr);
    if (refusal) return fail(RdKafka::err2str(refusal));
  }
  if (producer->flush(60'000)) return fail("The brokers did not take the parcels in time.");
  return deliveries.failure.empty() ? 0 : fail(deliveries.failure);
}
