#include "cadastre/text_serde.h"

#include "cadastre/avro.h"
#include "serde/destination.h"
#include "serde/sources.h"

namespace cadastre {

using serde::Destination;
using serde::Source;

struct TextSerializer::State : serde::CurrentPlan<Destination> {
  using CurrentPlan::CurrentPlan;
};

TextSerializer::TextSerializer(std::shared_ptr<State> state) : state_(std::move(state)) {}

Result<TextSerializer> TextSerializer::create(Client client, SerializerSettings settings,
                                              std::optional<SchemaDefinition> schema,
                                              std::string record_name) {
  const serde::OwnSchema own{std::move(schema), std::move(record_name)};
  TRY(serde::require_own_schema(settings, own));
  return TextSerializer(std::make_shared<State>(
      settings, [=] { return serde::find_destination(client, settings, own); }));
}

Result<void> TextSerializer::prepare() const { return state_->prepare(); }

Result<Payload> TextSerializer::serialize(std::optional<std::string_view> json) const {
  Payload payload;
  if (!json) return payload;
  TRY(state_->use([&](const Destination& destination) -> Result<void> {
    const std::string data = TRY(destination.schema->encode(*json, destination.path));
    destination.envelope.open(payload) += data;
    return {};
  }));
  return payload;
}

namespace {

struct TextPlan : Source {
  std::optional<avro::JsonReader> resolved = {};
};

Result<TextPlan> plan_for(const Source& source) {
  if (!source.avro_reader) return TextPlan{source};
  auto reader = TRY(avro::JsonReader::create(source.schema, source.avro_reader));
  return TextPlan{source, std::move(reader)};
}

}  // namespace

struct TextDeserializer::State : serde::SourcePlans<TextPlan> {
  using SourcePlans::SourcePlans;
};

TextDeserializer::TextDeserializer(Client client, DeserializerSettings settings)
    : state_(std::make_shared<State>(std::move(client), std::move(settings), plan_for)) {}

Result<TextRecord> TextDeserializer::deserialize(PayloadView payload) const {
  TextRecord record;
  if (!payload.bytes) return record;
  TRY(state_->read(payload, [&](const TextPlan& source, serde::Frame& frame) -> Result<void> {
    MessagePath path;
    if (source.schema->type() == SchemaType::kProtobuf) path = TRY(frame.take_indexes());
    record.json = TRY(source.resolved ? source.resolved->read(frame.data())
                                      : source.schema->decode(frame.data(), path));
    record.schema = source.registered;
    return {};
  }));
  return record;
}

}  // namespace cadastre
