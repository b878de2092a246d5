// Writes and reads the same messages with the installed form of the library and with libprotobuf
// alone. Both sides reuse their buffer and their message. The argument is the number of lines in
// an order; 0 stands for one line by itself, the smallest record.

#include <benchmark/benchmark.h>

#include <stdexcept>

#include "cadastre/protobuf_serde.h"
#include "client/scripted_server.h"
#include "order.pb.h"

namespace {

using cadastre::Payload;
using cadastre::ScriptedServer;

void fill(bench::Line& line, int number) {
  line.set_sku("SKU-" + std::to_string(100'000 + number));
  line.set_quantity(7 * number + 1);
  line.set_price(0.25 * number + 1);
  if (number % 3 == 0) line.set_note("leave it with the neighbours");
}

void fill(bench::Order& order, int lines) {
  order.set_id(9'000'000'001);
  order.set_customer("customer-4711");
  order.set_paid(true);
  for (int number = 0; number < lines; ++number) fill(*order.add_lines(), number);
}

// A registry of one schema: it answers a read with what was registered, under id 1.
cadastre::Client new_client() {
  static const ScriptedServer kRegistry(
      [schema = std::string()](const ScriptedServer::Request& request) mutable {
        if (!request.body.empty()) schema = R"({"id":1,)" + request.body.substr(1);
        return ScriptedServer::Reply{200, schema};
      });
  return cadastre::Client::create({.urls = {kRegistry.url()}}).value();
}

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("a record did not get through");
}

template <typename Message>
Message sample(const benchmark::State& state) {
  Message message;
  fill(message, static_cast<int>(state.range(0)));
  return message;
}

template <typename Message>
void write_libprotobuf(benchmark::State& state) {
  const auto message = sample<Message>(state);
  std::string bytes;
  for (auto _ : state) require(message.SerializeToString(&bytes));
  state.counters["bytes"] = static_cast<double>(bytes.size());
}

template <typename Message>
void write_cadastre(benchmark::State& state) {
  const auto message = sample<Message>(state);
  const cadastre::ProtobufSerializer<Message> serializer(new_client(), {.topic = "orders"});
  Payload payload = serializer.serialize(message).value();
  for (auto _ : state) require(serializer.serialize(message, payload).ok());
  require(payload.bytes->ends_with(message.SerializeAsString()));
}

template <typename Message>
void read_libprotobuf(benchmark::State& state) {
  const std::string bytes = sample<Message>(state).SerializeAsString();
  Message message;
  for (auto _ : state) require(message.ParseFromString(bytes));
}

template <typename Message>
void read_cadastre(benchmark::State& state) {
  const cadastre::ProtobufSerializer<Message> serializer(new_client(), {.topic = "orders"});
  const Payload payload = serializer.serialize(sample<Message>(state)).value();
  const cadastre::ProtobufDeserializer<Message> deserializer(new_client());
  Message message = deserializer.deserialize(payload).value().value();
  const cadastre::PayloadView received = payload;
  for (auto _ : state) require(deserializer.deserialize(received, message).ok());
  require(payload.bytes->ends_with(message.SerializeAsString()));
}

BENCHMARK(write_libprotobuf<bench::Line>)->Arg(0);
BENCHMARK(write_cadastre<bench::Line>)->Arg(0);
BENCHMARK(write_libprotobuf<bench::Order>)->Arg(3)->Arg(500);
BENCHMARK(write_cadastre<bench::Order>)->Arg(3)->Arg(500);
BENCHMARK(read_libprotobuf<bench::Line>)->Arg(0);
BENCHMARK(read_cadastre<bench::Line>)->Arg(0);
BENCHMARK(read_libprotobuf<bench::Order>)->Arg(3)->Arg(500);
BENCHMARK(read_cadastre<bench::Order>)->Arg(3)->Arg(500);

}  // namespace

BENCHMARK_MAIN();
