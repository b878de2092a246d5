#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "cadastre/avro_mapping.h"
#include "cadastre/result.h"

namespace cadastre {
class Schema;
}

// Between C++ values and the Avro bytes of a Kafka message, without its framing.
//
// Creating a writer or a reader does all the matching of schemas and types, and an error there
// names the field. The result is immutable and cheap to copy, keeps its schemas alive, and may be
// used by any number of threads at once without a lock.
namespace cadastre::avro {

using SchemaPtr = std::shared_ptr<const Schema>;

// A schema that has no references. A failure is kInvalidSchema, with line, column and cause.
Result<SchemaPtr> parse(std::string_view text);

namespace detail {

struct WritePlan;
struct ReadPlan;
Result<std::shared_ptr<const WritePlan>> plan_writing(SchemaPtr schema, const Shape& shape);
Result<std::shared_ptr<const ReadPlan>> plan_reading(SchemaPtr writer, SchemaPtr reader,
                                                     const Shape* shape);
Result<void> write(const WritePlan& plan, const void* value, std::string& out);
Result<void> read(const ReadPlan& plan, std::string_view bytes, void* value);

}  // namespace detail

template <typename T>
class Writer {
 public:
  // Each mapped member needs a field, and each field a member or a default: else kInvalidSchema.
  static Result<Writer> create(SchemaPtr schema) {
    auto plan = detail::plan_writing(std::move(schema), detail::shape_of<T>());
    if (!plan) return std::move(plan).error();
    return Writer(*std::move(plan));
  }

  // Appends to `out`. A value that the schema cannot hold is kInvalidData, and `out` is unchanged.
  Result<void> write(const T& value, std::string& out) const {
    return detail::write(*plan_, std::addressof(value), out);
  }

 private:
  explicit Writer(std::shared_ptr<const detail::WritePlan> plan) : plan_(std::move(plan)) {}

  std::shared_ptr<const detail::WritePlan> plan_;
};

template <typename T>
class Reader {
 public:
  // Reads data of `writer` as `reader` sees it, with its defaults, aliases and promotions; without
  // `reader`, as it was written. Each mapped member needs a field there, else kInvalidSchema; other
  // fields are skipped. If no data of `writer` could be read, the error is kIncompatibleSchema.
  static Result<Reader> create(SchemaPtr writer, SchemaPtr reader = nullptr) {
    auto plan = detail::plan_reading(std::move(writer), std::move(reader), &detail::shape_of<T>());
    if (!plan) return std::move(plan).error();
    return Reader(*std::move(plan));
  }

  // `bytes` is exactly one record; truncated or corrupt data is kInvalidData.
  Result<T> read(std::string_view bytes) const {
    T value{};
    if (Result<void> done = read(bytes, value); !done) return std::move(done).error();
    return value;
  }

  // Overwrites every mapped member, reusing its memory. An error leaves `value` partly overwritten.
  Result<void> read(std::string_view bytes, T& value) const {
    return detail::read(*plan_, bytes, std::addressof(value));
  }

 private:
  explicit Reader(std::shared_ptr<const detail::ReadPlan> plan) : plan_(std::move(plan)) {}

  std::shared_ptr<const detail::ReadPlan> plan_;
};

// Like Reader, for programs that have no struct: it gives Avro's JSON encoding of the record.
class JsonReader {
 public:
  static Result<JsonReader> create(SchemaPtr writer, SchemaPtr reader = nullptr);

  Result<std::string> read(std::string_view bytes) const;

 private:
  explicit JsonReader(std::shared_ptr<const detail::ReadPlan> plan) : plan_(std::move(plan)) {}

  std::shared_ptr<const detail::ReadPlan> plan_;
};

}  // namespace cadastre::avro
