#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cadastre/result.h"
#include "cadastre/schema_type.h"
#include "schema/finding.h"

namespace cadastre {

// A record or a field, with the tags written on it in the schema text.
struct TaggedEntity {
  enum class Kind { kRecord, kField };
  Kind kind = Kind::kField;
  std::string path;  // The REST API's `entityPath`.
  std::vector<std::string> tags;
};

// A named part of a schema, for tables and search.
struct OutlineEntry {
  enum class Kind { kRecord, kEnum, kField };
  Kind kind = Kind::kField;
  std::string path;  // Dotted, ending in the part's own name.
  std::string type;  // Short and readable, in the format's own words.
  std::string doc;
  std::vector<std::string> tags;
};

// Which message of a Protobuf file a record is: its index at each level of nesting. The other
// formats have one record type and an empty path.
using MessagePath = std::vector<int>;

struct RecordType {
  std::string name;  // As RecordNameStrategy uses it; empty if the schema has none.
  MessagePath path;
};

// A parsed schema with its references resolved. Immutable, and safe to use from any thread.
// Where a method takes another schema, that one has the same type().
class Schema {
 public:
  virtual ~Schema() = default;

  virtual SchemaType type() const = 0;
  // Roughly the memory that its types, fields and names take, without those of its references.
  virtual size_t footprint() const = 0;

  // The text that a registry stores. Parsing it gives the same text again.
  virtual const std::string& text() const = 0;
  // The same under `normalize=true`.
  virtual Result<std::string> normalized_text() const = 0;
  // The text for a `format=` parameter; text() for a format that this type does not have.
  virtual Result<std::string> render(std::string_view format) const = 0;

  // Whether a lookup of one should find the other. Two equivalent schemas with the same
  // references have texts that differ at most in the order of comma-separated items.
  virtual bool equivalent(const Schema& other) const = 0;

  // What stops this schema from reading data written with `writer`.
  virtual Result<Findings> compare_as_reader(const Schema& writer,
                                             const CompareOptions& options) const = 0;

  virtual std::vector<std::string> top_level_fields() const = 0;
  // Every record, enum and field defined in this text, in order.
  virtual std::vector<OutlineEntry> outline() const = 0;

  // The entities that have inline tags.
  // By default, the tagged records and fields of outline(), under its paths.
  virtual std::vector<TaggedEntity> tags() const;
  // Schema text with `add` applied and then `remove`. An unknown path is kInvalidSchema.
  virtual Result<std::string> text_with_tags(std::span<const TaggedEntity> add,
                                             std::span<const TaggedEntity> remove) const = 0;

  // The record type called `name`, or the schema's first if `name` is empty.
  virtual Result<RecordType> record_type(std::string_view name) const = 0;
  // Between one record as JSON text and its unframed bytes. A record that does not fit the schema
  // is kInvalidData, with the place and the cause.
  virtual Result<std::string> encode(std::string_view json, const MessagePath& path) const = 0;
  virtual Result<std::string> decode(std::string_view bytes, const MessagePath& path) const = 0;
};

using SchemaPtr = std::shared_ptr<const Schema>;

// What the tables of one comparison may take.
inline constexpr size_t kMostComparisonBytes = size_t{256} << 20;

Error comparison_timed_out();
Error comparison_too_large();

}  // namespace cadastre
