// Encodes and decodes the same records with Cadastre and with avro-c. Both sides reuse their
// buffers and their decoded value from one message to the next.

#include <avro.h>
#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <map>

#include "cadastre/avro.h"

namespace {

using cadastre::avro::Fields;
using cadastre::avro::Reader;
using cadastre::avro::Writer;

struct Line {
  std::string sku;
  int32_t quantity = 0;
  double price = 0;
  std::optional<std::string> note;
};

struct Order {
  int64_t id = 0;
  std::string customer;
  bool paid = false;
  std::vector<Line> lines;
  std::map<std::string, std::string> labels;
};

void avro_mapping(Fields<Line>& fields) {
  fields.add("sku", &Line::sku).add("quantity", &Line::quantity);
  fields.add("price", &Line::price).add("note", &Line::note);
}

void avro_mapping(Fields<Order>& fields) {
  fields.add("id", &Order::id).add("customer", &Order::customer).add("paid", &Order::paid);
  fields.add("lines", &Order::lines).add("labels", &Order::labels);
}

const std::string kLineSchema = R"({"type":"record","name":"Line","fields":[
  {"name":"sku","type":"string"}, {"name":"quantity","type":"int"},
  {"name":"price","type":"double"}, {"name":"note","type":["null","string"]}]})";

const std::string kOrderSchema = R"({"type":"record","name":"Order","fields":[
  {"name":"id","type":"long"}, {"name":"customer","type":"string"},
  {"name":"paid","type":"boolean"},
  {"name":"labels","type":{"type":"map","values":"string"}},
  {"name":"lines","type":{"type":"array","items":)" +
                                 kLineSchema + "}}]}";

Line make_line(int number) {
  Line line{"SKU-" + std::to_string(100'000 + number), 7 * number, 0.25 * number};
  if (number % 3 == 0) line.note = "leave it with the neighbours";
  return line;
}

Order make_order() {
  Order order{9'000'000'001, "The Harbour Chandlery", true};
  for (int i = 0; i < 200; ++i) order.lines.push_back(make_line(i));
  for (int i = 0; i < 8; ++i) order.labels["label-" + std::to_string(i)] = "value";
  return order;
}

void require(bool ok, const char* what) {
  if (ok) return;
  std::fprintf(stderr, "%s failed\n", what);
  std::exit(1);
}

// One message as avro-c's generic value.
class AvroC {
 public:
  AvroC(const std::string& schema, const std::string& bytes)
      : bytes_(bytes), buffer_(bytes.size(), 0) {
    require(avro_schema_from_json_length(schema.data(), schema.size(), &schema_) == 0,
            "avro-c's parser");
    interface_ = avro_generic_class_from_schema(schema_);
    avro_generic_value_new(interface_, &value_);
    decode();
    encode();
    require(buffer_ == bytes_, "the round trip through avro-c");
  }
  AvroC(const AvroC&) = delete;

  ~AvroC() {
    avro_writer_free(writer_);
    avro_reader_free(reader_);
    avro_value_decref(&value_);
    avro_value_iface_decref(interface_);
    avro_schema_decref(schema_);
  }

  void decode() {
    avro_reader_memory_set_source(reader_, bytes_.data(), std::ssize(bytes_));
    require(avro_value_read(reader_, &value_) == 0, "avro-c's decoder");
  }

  void encode() {
    avro_writer_memory_set_dest(writer_, buffer_.data(), std::ssize(buffer_));
    require(avro_value_write(writer_, &value_) == 0, "avro-c's encoder");
  }

 private:
  std::string bytes_;
  std::string buffer_;
  avro_schema_t schema_ = nullptr;
  avro_value_iface_t* interface_ = nullptr;
  avro_value_t value_ = {};
  avro_reader_t reader_ = avro_reader_memory(nullptr, 0);
  avro_writer_t writer_ = avro_writer_memory(nullptr, 0);
};

void add(const std::string& name, size_t bytes, auto operation) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) mutable {
    for (auto _ : state) operation();
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(bytes));
  });
}

template <typename T>
void add_all(const std::string& size, const std::string& text, const T& value) {
  const auto schema = *cadastre::avro::parse(text);
  const auto writer = *Writer<T>::create(schema);
  const auto reader = *Reader<T>::create(schema);
  std::string bytes;
  require(writer.write(value, bytes).ok(), "writing");
  const auto peer = std::make_shared<AvroC>(text, bytes);

  add("encode/" + size + "/cadastre", bytes.size(), [=, out = std::string()]() mutable {
    out.clear();
    require(writer.write(value, out).ok(), "writing");
  });
  add("encode/" + size + "/avro-c", bytes.size(), [=] { peer->encode(); });
  add("decode/" + size + "/cadastre", bytes.size(),
      [=, into = T()]() mutable { require(reader.read(bytes, into).ok(), "reading"); });
  add("decode/" + size + "/avro-c", bytes.size(), [=] { peer->decode(); });
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  add_all("small", kLineSchema, make_line(42));
  add_all("large", kOrderSchema, make_order());
  benchmark::RunSpecifiedBenchmarks();
}
