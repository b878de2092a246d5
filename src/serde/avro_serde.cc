#include "cadastre/avro_serde.h"

#include "cadastre/avro.h"
#include "serde/destination.h"
#include "serde/sources.h"

namespace cadastre::detail {
namespace {

namespace codec = avro::detail;

struct WritePlan {
  serde::Envelope envelope;
  std::shared_ptr<const codec::WritePlan> data;
};

using ReadPlan = std::shared_ptr<const codec::ReadPlan>;

Result<WritePlan> plan_writing(const Client& client, const SerializerSettings& settings,
                               const std::optional<SchemaDefinition>& schema,
                               const codec::Shape& shape) {
  const auto fits_shape = [&](const SchemaPtr& own) -> Result<void> {
    TRY(codec::plan_writing(own, shape));
    return {};
  };
  const serde::Destination destination = TRY(serde::find_destination(
      client, settings, {.definition = schema, .type = SchemaType::kAvro, .check = fits_shape}));
  auto plan = TRY(codec::plan_writing(destination.schema, shape));
  return WritePlan{destination.envelope, std::move(plan)};
}

}  // namespace

struct AvroWriter::State : serde::CurrentPlan<WritePlan> {
  using CurrentPlan::CurrentPlan;
};

AvroWriter::AvroWriter(Client client, SerializerSettings settings,
                       std::optional<SchemaDefinition> schema, const codec::Shape& shape)
    : state_(std::make_shared<State>(
          settings, [=, &shape] { return plan_writing(client, settings, schema, shape); })) {}

Result<void> AvroWriter::prepare() const { return state_->prepare(); }

Result<void> AvroWriter::write(const void* record, Payload& out) const {
  return state_->use([&](const WritePlan& plan) {
    return codec::write(*plan.data, record, plan.envelope.open(out));
  });
}

struct AvroReader::State : serde::SourcePlans<ReadPlan> {
  using SourcePlans::SourcePlans;
};

AvroReader::AvroReader(Client client, DeserializerSettings settings, const codec::Shape& shape)
    : state_(std::make_shared<State>(
          std::move(client), std::move(settings), [&shape](const serde::Source& source) {
            return codec::plan_reading(source.schema, source.avro_reader, &shape);
          })) {}

Result<void> AvroReader::read(const PayloadView& payload, void* out) const {
  return state_->read(payload, [out](const ReadPlan& plan, const serde::Frame& frame) {
    return codec::read(*plan, frame.data(), out);
  });
}

}  // namespace cadastre::detail
