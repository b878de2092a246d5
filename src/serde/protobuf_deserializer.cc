#include <fmt/core.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <climits>

#include "cadastre/protobuf_serde.h"
#include "schema/protobuf/descriptors.h"
#include "serde/sources.h"

namespace cadastre {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::Message;
using serde::Frame;
using serde::Source;

[[gnu::cold]] Error corrupt(const Message& message) {
  return {ErrorCode::kInvalidData,
          fmt::format("The data is truncated or corrupt: it is no {}.", message.GetTypeName())};
}

[[gnu::cold]] Error incomplete(const Message& message) {
  return {ErrorCode::kInvalidData,
          fmt::format("The data lacks required fields of {}: {}.", message.GetTypeName(),
                      message.InitializationErrorString())};
}

inline Result<void> parse(std::string_view data, Message& out) {
  if (data.size() > INT_MAX ||
      !out.ParsePartialFromArray(data.data(), static_cast<int>(data.size())))
    return corrupt(out);
  if (!out.IsInitialized()) return incomplete(out);
  return {};
}

Result<SchemaPtr> protobuf_schema_of(const Source& source) {
  TRY(serde::require_type(*source.registered, SchemaType::kProtobuf));
  return source.schema;
}

Result<const Message*> take_prototype(const Schema& schema, Frame& frame) {
  return proto::prototype_of(schema, TRY(frame.take_indexes()));
}

struct MessagePlan {
  SchemaPtr schema;
  // How a writer names the reader's type; empty if its schema lacks that.
  std::string indexes;
};

Result<MessagePlan> plan_reading(const Source& source, const Descriptor& type) {
  MessagePlan plan{TRY(protobuf_schema_of(source))};
  if (const Result<RecordType> same = plan.schema->record_type(type.full_name()))
    if (TRY(proto::prototype_of(*plan.schema, same->path))->GetTypeName() == type.full_name())
      plan.indexes = serde::encode_indexes(same->path);
  return plan;
}

// For indexes that name another type, or the right one in a longer spelling.
[[gnu::cold]] Result<void> check_and_parse(const Schema& schema, Frame frame, Message& out) {
  const std::string written = TRY(take_prototype(schema, frame))->GetTypeName();
  if (written == out.GetTypeName()) return parse(frame.data(), out);
  return Error{ErrorCode::kInvalidData,
               fmt::format("It holds a {}, not a {}.", written, out.GetTypeName())};
}

}  // namespace

struct detail::ProtobufReader::State : serde::SourcePlans<MessagePlan> {
  using SourcePlans::SourcePlans;
};

detail::ProtobufReader::ProtobufReader(Client client, DeserializerSettings settings,
                                       const Descriptor* type)
    : state_(std::make_shared<State>(
          std::move(client), std::move(settings),
          [type](const Source& source) { return plan_reading(source, *type); })) {}

Result<void> detail::ProtobufReader::read(const PayloadView& payload, Message* out) const {
  return state_->read(payload, [out](const MessagePlan& plan, Frame& frame) {
    if (!plan.indexes.empty() && frame.take_indexes_if(plan.indexes))
      return parse(frame.data(), *out);
    return check_and_parse(*plan.schema, frame, *out);
  });
}

struct DynamicProtobufDeserializer::State : serde::SourcePlans<SchemaPtr> {
  using SourcePlans::SourcePlans;
};

DynamicProtobufDeserializer::DynamicProtobufDeserializer(Client client,
                                                         DeserializerSettings settings)
    : state_(std::make_shared<State>(std::move(client), std::move(settings), protobuf_schema_of)) {}

Result<std::shared_ptr<Message>> DynamicProtobufDeserializer::deserialize(
    const PayloadView& payload) const {
  std::shared_ptr<Message> message;
  if (!payload.bytes) return message;
  TRY(state_->read(payload, [&](const SchemaPtr& schema, Frame& frame) -> Result<void> {
    message.reset(TRY(take_prototype(*schema, frame))->New(),
                  [keep_alive = schema](const Message* record) { delete record; });
    return parse(frame.data(), *message);
  }));
  return message;
}

}  // namespace cadastre
