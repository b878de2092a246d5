#include "cadastre/avro.h"

#include <map>

#include "fuzz.h"
#include "schema_properties.h"

namespace cadastre::fuzz {
namespace {

enum class Phase { kOpen, kPaid };
void avro_mapping(avro::Symbols<Phase>& symbols) {
  symbols.add("OPEN", Phase::kOpen).add("PAID", Phase::kPaid);
}

struct Chain {
  std::unique_ptr<Chain> next;
};
void avro_mapping(avro::Fields<Chain>& fields) { fields.add("next", &Chain::next); }

struct Scalars {
  int32_t count;
  int64_t id;
  float share;
  double price;
  bool paid;
  std::string name;
  Phase phase;
};
void avro_mapping(avro::Fields<Scalars>& fields) {
  fields.add("count", &Scalars::count).add("id", &Scalars::id).add("share", &Scalars::share);
  fields.add("price", &Scalars::price).add("paid", &Scalars::paid).add("name", &Scalars::name);
  fields.add("phase", &Scalars::phase);
}

struct Containers {
  std::vector<int64_t> ids;
  std::vector<bool> flags;
  std::map<std::string, std::optional<std::string>> notes;
  std::variant<std::monostate, double, std::vector<uint8_t>, Chain> choice;
};
void avro_mapping(avro::Fields<Containers>& fields) {
  fields.add("ids", &Containers::ids).add("flags", &Containers::flags);
  fields.add("notes", &Containers::notes).add("choice", &Containers::choice);
}

struct Logicals {
  avro::Decimal total;
  std::array<uint8_t, 2> check;
  std::chrono::sys_days day;
  std::chrono::sys_time<std::chrono::nanoseconds> at;
  std::chrono::microseconds time;
};
void avro_mapping(avro::Fields<Logicals>& fields) {
  fields.add("total", &Logicals::total).add("check", &Logicals::check).add("day", &Logicals::day);
  fields.add("at", &Logicals::at).add("time", &Logicals::time);
}

template <typename T>
void check_struct(const SchemaPtr& writer, const SchemaPtr& reader, std::string_view bytes) {
  const auto reading = avro::Reader<T>::create(writer, reader);
  if (!reading) return;
  const Result<T> value = reading->read(bytes);
  const auto writing = avro::Writer<T>::create(reader);
  std::string written;
  if (value && writing && writing->write(*value, written))
    required(reader->decode(written, {}), "a written struct decodes");
}

Result<std::string> read_as(const SchemaPtr& reader, const SchemaPtr& writer,
                            std::string_view bytes) {
  const auto reading = avro::JsonReader::create(writer, reader);
  return reading ? reading->read(bytes) : reading.error();
}

}  // namespace

// The writer's schema, the reader's, and one that both may refer to.
void fuzz_avro_schema(const Input& input) {
  const auto dependencies = dependencies_from(avro_format(), input[2]);
  const SchemaPtr writer = checked_schema(avro_format(), input[0], dependencies);
  const Result<SchemaPtr> reader = avro_format().parse(input[1], dependencies, {});
  if (!writer || !reader) return;
  const Result<Findings> findings = checked_comparison(**reader, *writer);
  if (!findings) return;
  for (const Finding& finding : *findings) {
    if (!finding.example) continue;
    required(writer->decode(finding.example->bytes, {}), "an example fits the writer");
    if (finding.example->outcome.starts_with("fails"))
      require(!read_as(*reader, writer, finding.example->bytes), "an example breaks the reader",
              finding.example->json);
  }
}

// The writer's schema, a record as JSON, damage to its bytes, and the reader's schema.
void fuzz_avro_data(const Input& input) {
  const Result<SchemaPtr> writer = avro::parse(input[0]);
  if (!writer) return;
  const Result<std::string> encoded = (*writer)->encode(input[1], {});
  if (encoded) required((*writer)->decode(*encoded, {}), "an encoded record decodes");
  const std::string bytes = damaged(encoded ? *encoded : "", input[2]);
  check_decoding(**writer, bytes, {});

  const Result<SchemaPtr> parsed_reader = avro::parse(input[3]);
  const SchemaPtr reader = parsed_reader ? *parsed_reader : *writer;
  if (const Result<std::string> json = read_as(reader, *writer, bytes))
    required(reader->encode(*json, {}), "a resolved record fits the reader");
  check_struct<Scalars>(*writer, reader, bytes);
  check_struct<Containers>(*writer, reader, bytes);
  check_struct<Logicals>(*writer, reader, bytes);
}

}  // namespace cadastre::fuzz
