#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cadastre/client.h"

namespace cadastre {

// Which part of a Kafka record a serializer or deserializer handles.
enum class RecordPart { kValue, kKey };

// For topic `parcels` and record `post.Parcel`.
enum class SubjectStrategy {
  kTopicName,        // parcels-value or parcels-key
  kRecordName,       // post.Parcel
  kTopicRecordName,  // parcels-post.Parcel
  kAssociated,       // The subject that the registry ties to the topic, else as kTopicName.
};

// Which registered schema a serializer names in its messages.
enum class SchemaChoice {
  kRegister,  // Its own, registered if the subject lacks it.
  kLookup,    // Its own, which the subject must have.
  kLatest,    // The subject's latest version.
  kFixedId,   // The one with `schema_id`.
};

enum class Framing {
  kIdPrefix,    // The payload starts with the schema's id.
  kGuidHeader,  // A record header has the schema's GUID, and the payload is the data alone.
};

struct SerializerSettings {
  std::string topic;
  RecordPart part = RecordPart::kValue;
  SubjectStrategy strategy = SubjectStrategy::kTopicName;
  // If not empty, the subject, whatever the strategy.
  std::string subject = {};
  SchemaChoice choice = SchemaChoice::kRegister;
  int32_t schema_id = 0;
  Framing framing = Framing::kIdPrefix;
  bool normalize = false;
  // How long kLatest keeps a version before it asks again; without it, for the serializer's life.
  std::optional<std::chrono::milliseconds> refresh_latest = {};
};

struct DeserializerSettings {
  // Sent with each read by id, to tell the registry which context the ids belong to: a subject of
  // that context, or ":.name:". Not needed for the default context.
  std::string subject = {};
  // Avro records are read as this schema sees them, with its defaults, aliases and promotions.
  std::optional<SchemaDefinition> avro_reader_schema = {};
};

// The key or the value of a Kafka record, as it is received.
struct PayloadView {
  // Empty for null, as in a tombstone. Zero bytes are not null.
  std::optional<std::string_view> bytes = {};
  // The value of the record's last header called schema_header_name(), if it has one.
  std::string_view header = {};
};

// The same, as it is sent. `header` is empty unless the framing is kGuidHeader.
struct Payload {
  std::optional<std::string> bytes = {};
  std::string header = {};

  operator PayloadView() const { return {bytes, header}; }
};

constexpr const char* schema_header_name(RecordPart part) {
  return part == RecordPart::kKey ? "__key_schema_id" : "__value_schema_id";
}

}  // namespace cadastre
