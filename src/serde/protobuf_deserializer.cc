#include <fmt/core.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <algorithm>
#include <climits>
#include <set>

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
  bool may_lack_required = true;
};

// Only proto2 has required fields.
bool uses_proto2(const google::protobuf::FileDescriptor& file,
                 std::set<const google::protobuf::FileDescriptor*>& seen) {
  if (!seen.insert(&file).second) return false;
  if (file.syntax() != google::protobuf::FileDescriptor::SYNTAX_PROTO3) return true;
  for (int i = 0; i < file.dependency_count(); ++i)
    if (uses_proto2(*file.dependency(i), seen)) return true;
  return false;
}

Result<MessagePlan> plan_reading(const Source& source, const Descriptor& type) {
  MessagePlan plan{TRY(protobuf_schema_of(source))};
  std::set<const google::protobuf::FileDescriptor*> seen;
  plan.may_lack_required = uses_proto2(*type.file(), seen);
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

  [[gnu::noinline]] Result<void> read_any(const PayloadView& payload, Message& out) {
    return read(payload, [&out](const MessagePlan& plan, Frame& frame) {
      if (!plan.indexes.empty() && frame.take_indexes_if(plan.indexes))
        return parse(frame.data(), out);
      return check_and_parse(*plan.schema, frame, out);
    });
  }
};

detail::ProtobufReader::ProtobufReader(Client client, DeserializerSettings settings,
                                       const Descriptor* type)
    : state_(std::make_shared<State>(
          std::move(client), std::move(settings),
          [type](const Source& source) { return plan_reading(source, *type); })) {}

Result<void> detail::ProtobufReader::read(const PayloadView& payload, Message* out) const {
  // A small record parses in under 100 ns, so the usual case takes no frame apart. Whatever goes
  // wrong in it goes wrong again in read_any(), which says why.
  if (const MessagePlan* plan = state_->plan_at_hand(payload); plan && !plan->indexes.empty()) {
    const char* next = payload.bytes->data() + serde::kIdMarkerSize;
    const char* const end = payload.bytes->data() + payload.bytes->size();
    const auto [unmatched, data] =
        std::mismatch(plan->indexes.begin(), plan->indexes.end(), next, end);
    if (unmatched == plan->indexes.end() && end - data <= INT_MAX &&
        out->ParsePartialFromArray(data, static_cast<int>(end - data)) &&
        (!plan->may_lack_required || out->IsInitialized()))
      return {};
  }
  return state_->read_any(payload, *out);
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
