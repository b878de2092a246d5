#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/json.h"
#include "cadastre/result.h"
#include "cadastre/schema_type.h"

namespace cadastre::registry {

// A version number that stands for the highest live version.
inline constexpr int kLatest = -1;

struct Reference {
  std::string name;
  std::string subject;  // As written: it is read in the referrer's context.
  int version = 0;
  bool operator==(const Reference&) const = default;
};

// All that identifies a schema, besides its text.
struct Attributes {
  SchemaType type = SchemaType::kAvro;
  std::vector<Reference> references;
  Json metadata;
  Json rule_set;
  bool operator==(const Attributes&) const = default;
};

// Reads `schemaType`, `references`, `metadata` and `ruleSet` from a request or a record.
Result<Attributes> read_attributes(const Json& object);

// What an id stands for. The text is held once, inside ready-made JSON. Immutable.
class Content {
 public:
  // `stored_guid` is for records that carry their own, as those with encrypted metadata do.
  Content(std::string_view text, Attributes attributes, std::optional<Md5> stored_guid = {});

  const Attributes& attributes() const { return *attributes_; }
  SchemaType type() const { return attributes_->type; }
  const std::vector<Reference>& references() const { return attributes_->references; }
  const Json& metadata() const { return attributes_->metadata; }
  const Json& rule_set() const { return attributes_->rule_set; }
  const Md5& guid() const { return guid_; }
  bool has_stored_guid() const { return has_stored_guid_; }

  // Unescapes a copy.
  std::string text() const;
  std::string_view quoted_text() const;

  // The end of a JSON object: `"guid":...,"schemaType":...,"schema":"..."}`.
  std::string_view json() const { return json_; }
  // The same without the GUID. Two contents are the same exactly if these are equal.
  std::string_view json_without_guid() const;

  // A hash of the text that ignores the order of comma-separated items, so that equivalent schemas
  // can be found without parsing any. It holds only within this process.
  uint64_t shape() const { return shape_; }
  // Different for every Content of this process.
  uint64_t serial() const { return serial_; }

  bool operator==(const Content& other) const {
    return this == &other || json_without_guid() == other.json_without_guid();
  }

 private:
  std::shared_ptr<const Attributes> attributes_;
  Md5 guid_;
  bool has_stored_guid_;
  uint32_t text_offset_;
  uint64_t shape_;
  uint64_t serial_;
  std::string json_;
};

using ContentPtr = std::shared_ptr<const Content>;

// One version of a subject. Immutable.
struct Version {
  std::string subject;
  int number = 0;
  int id = 0;
  bool deleted = false;
  int64_t timestamp_ms = 0;
  ContentPtr content;
};

using VersionPtr = std::shared_ptr<const Version>;

}  // namespace cadastre::registry
