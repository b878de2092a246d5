#include "serde/destination.h"

#include <fmt/core.h>

#include "base/errors.h"
#include "base/json.h"
#include "serde/schema_loader.h"

namespace cadastre::serde {
namespace {

std::string_view name_of(RecordPart part) { return part == RecordPart::kKey ? "key" : "value"; }

Result<std::string> subject_of_topic(const Client& client, const SerializerSettings& settings) {
  if (settings.strategy == SubjectStrategy::kAssociated) {
    const auto found = TRY(client.associations(settings.topic, name_of(settings.part)));
    if (found.size() == 1) return found.front().subject;
    if (found.size() > 1)
      return Error{ErrorCode::kConflict,
                   fmt::format("Topic {} has {} subjects associated with its {}. Name the subject.",
                               quote(settings.topic), found.size(), name_of(settings.part))};
  }
  return fmt::format("{}-{}", settings.topic, name_of(settings.part));
}

Result<std::string> subject_for(const Client& client, const SerializerSettings& settings,
                                std::string_view record_name) {
  using enum SubjectStrategy;
  if (!settings.subject.empty()) return settings.subject;
  if (settings.topic.empty() && settings.strategy != kRecordName)
    return Error{ErrorCode::kBadInput, "The serializer needs a topic or a subject."};
  if (settings.strategy == kTopicName || settings.strategy == kAssociated)
    return subject_of_topic(client, settings);
  if (record_name.empty())
    return Error{ErrorCode::kBadInput,
                 "This subject strategy needs a record name: that of an Avro record or a Protobuf "
                 "message, or a JSON Schema's title. Give one, or use the topic's name."};
  if (settings.strategy == kRecordName) return std::string(record_name);
  return fmt::format("{}-{}", settings.topic, record_name);
}

Result<RegisteredSchemaPtr> choose(const Client& client, const SerializerSettings& settings,
                                   const OwnSchema& own, std::string_view record_name) {
  if (settings.choice == SchemaChoice::kFixedId)
    return client.schema_by_id(settings.schema_id, settings.subject);
  const std::string subject = TRY(subject_for(client, settings, record_name));
  if (settings.choice == SchemaChoice::kLatest)
    return client.schema_by_version(subject, kLatestVersion);
  return publish(client, settings, subject, own.definition.value());
}

}  // namespace

Result<RegisteredSchemaPtr> publish(const Client& client, const SerializerSettings& settings,
                                    std::string_view subject, const SchemaDefinition& definition) {
  const auto normalize = settings.normalize ? Client::Normalize::kYes : Client::Normalize::kNo;
  const bool may_register = settings.choice == SchemaChoice::kRegister;
  Result<RegisteredSchemaPtr> found = may_register
                                          ? client.register_schema(subject, definition, normalize)
                                          : client.lookup_schema(subject, definition, normalize);
  if (found) return found;
  return at_place(fmt::format("Cannot {} the schema under subject {}",
                              may_register ? "register" : "find", quote(subject)),
                  found.error());
}

Result<void> require_own_schema(const SerializerSettings& settings, const OwnSchema& own) {
  if (own.definition || !uses_own_schema(settings)) return {};
  return Error{ErrorCode::kBadInput,
               "The serializer has no schema to register or look up. Give it one, or have it use "
               "the latest version or a fixed id."};
}

Result<Destination> find_destination(const Client& client, const SerializerSettings& settings,
                                     const OwnSchema& own) {
  TRY(require_own_schema(settings, own));
  // Checked first, so that a schema which cannot be written is not registered.
  std::string record_name = own.record_name;
  if (own.definition) {
    const SchemaPtr schema = TRY(load_schema(client, *own.definition, settings.subject));
    record_name = TRY(schema->record_type(own.record_name)).name;
    if (own.check && uses_own_schema(settings)) TRY(own.check(schema));
  }
  Destination destination{TRY(choose(client, settings, own, record_name))};
  if (own.type) TRY(require_type(*destination.registered, *own.type));
  destination.schema = TRY(load_registered(client, *destination.registered, settings.subject));
  // Readers count messages in the registry's text, so the indexes come from there.
  if (destination.schema->type() == SchemaType::kProtobuf)
    destination.path = TRY(destination.schema->record_type(record_name)).path;
  destination.envelope =
      TRY(envelope_for(*destination.registered, destination.path, settings.framing));
  return destination;
}

}  // namespace cadastre::serde
