#include "schema/protobuf/json_mapping.h"

#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#include <google/protobuf/unknown_field_set.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wire_format_lite.h>

#include <cmath>
#include <memory>

#include "base/json.h"
#include "base/text.h"
#include "base/try.h"
#include "schema/protobuf/json_input.h"

namespace cadastre::proto {
namespace {

namespace pb = google::protobuf;
using pb::FieldDescriptor;

// libprotobuf's own limit, which starts afresh inside each Any.
constexpr int kDeepestRecord = 100;

Error misfit(const pb::Message& record, std::string_view cause) {
  return {ErrorCode::kInvalidData, fmt::format("the record does not fit {}: {}",
                                               record.GetDescriptor()->full_name(), cause)};
}

std::string cause_of(const pb::util::Status& status) {
  const std::string message = status.message().ToString();
  const std::string_view cause = trim(message);
  return std::string(cause.starts_with(": ") ? cause.substr(2) : cause);
}

// A parsed message has room for every field of its type, though two bytes can encode it.
class FieldRoom {
 public:
  static constexpr std::string_view kExceeded =
      "holds messages with more fields, set or not, than the limit of 32000000 plus 4 for each "
      "byte";

  static bool suffices(std::string_view bytes, const pb::Descriptor& type) {
    FieldRoom room(bytes);
    room.take(type, 0);
    return room.left_ >= 0;
  }

 private:
  explicit FieldRoom(std::string_view bytes)
      : in_(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size())),
        left_(32'000'000 + 4 * std::ssize(bytes)) {}

  // Stops at damage, as the parser will.
  bool take(const pb::Descriptor& type, int depth) {
    using Wire = pb::internal::WireFormatLite;
    left_ -= type.field_count();
    if (left_ < 0 || depth > kDeepestRecord) return false;
    while (const uint32_t tag = in_.ReadTag()) {
      const Wire::WireType form = Wire::GetTagWireType(tag);
      if (form == Wire::WIRETYPE_END_GROUP) break;
      const int number = Wire::GetTagFieldNumber(tag);
      const FieldDescriptor* field = type.FindFieldByNumber(number);
      if (!field) field = type.file()->pool()->FindExtensionByNumber(&type, number);
      const pb::Descriptor* inner = field ? field->message_type() : nullptr;
      if (!inner ||
          form != Wire::WireTypeForFieldType(static_cast<Wire::FieldType>(field->type()))) {
        if (!Wire::SkipField(&in_, tag)) return false;
      } else if (form == Wire::WIRETYPE_START_GROUP) {
        if (!take(*inner, depth + 1)) return false;
      } else {
        const auto outer = in_.ReadLengthAndPushLimit();
        if (!take(*inner, depth + 1)) return false;
        in_.PopLimit(outer);
      }
    }
    return true;
  }

  pb::io::CodedInputStream in_;
  int64_t left_;
};

// What JSON would lose of a record.
struct Loss {
  std::string path;
  std::string cause;
};

std::optional<Loss> find_loss(const pb::Message& record, int depth);

std::optional<Loss> find_loss_in_any(const pb::Message& any, int depth) {
  const pb::Descriptor& type = *any.GetDescriptor();
  const pb::Reflection& reflection = *any.GetReflection();
  const auto text = [&](int number) {
    const FieldDescriptor* field = type.FindFieldByNumber(number);
    const bool fits =
        field && field->cpp_type() == FieldDescriptor::CPPTYPE_STRING && !field->is_repeated();
    return fits ? reflection.GetString(any, field) : "";
  };
  const std::string url = text(1);
  if (url.empty() && text(2).empty()) return std::nullopt;
  const pb::Descriptor* packed_type =
      type.file()->pool()->FindMessageTypeByName(url.substr(url.rfind('/') + 1));
  if (!packed_type)
    return Loss{
        "", fmt::format("holds a {}, which neither the schema nor its imports define", quote(url))};
  if (!FieldRoom::suffices(text(2), *packed_type))
    return Loss{"", std::string(FieldRoom::kExceeded)};
  const std::unique_ptr<pb::Message> packed(
      reflection.GetMessageFactory()->GetPrototype(packed_type)->New());
  if (!packed->ParsePartialFromString(text(2)))
    return Loss{"", "holds bytes that are not a " + packed_type->full_name()};
  return find_loss(*packed, depth + 1);
}

// `fields` are those that are set.
std::optional<Loss> find_loss_in_value(const pb::Message& value,
                                       const std::vector<const FieldDescriptor*>& fields) {
  if (fields.empty()) return Loss{"", "is a Value of no kind, which has no JSON form"};
  const FieldDescriptor* kind = fields.front();
  if (kind->type() != FieldDescriptor::TYPE_DOUBLE || kind->is_repeated() ||
      std::isfinite(value.GetReflection()->GetDouble(value, kind)))
    return std::nullopt;
  return Loss{"", "is a Value that holds NaN or infinity, which JSON would turn into a string"};
}

std::optional<Loss> find_loss_in_field_mask(const pb::Message& mask) {
  const Result<std::string> json = to_json(mask);
  const std::unique_ptr<pb::Message> back(mask.New());
  if (json && pb::util::JsonStringToMessage(*json, back.get()).ok() &&
      to_bytes(*back) == to_bytes(mask))
    return std::nullopt;
  return Loss{"", "is a FieldMask with a path that JSON's camel case would change"};
}

std::optional<Loss> find_loss(const pb::Message& record, const FieldDescriptor& field, int depth) {
  if (field.is_extension() || field.type() == FieldDescriptor::TYPE_GROUP)
    return Loss{"." + field.name(), fmt::format("is {}, for which libprotobuf has no JSON form",
                                                field.is_extension() ? "an extension" : "a group")};
  if (!field.message_type() && field.type() != FieldDescriptor::TYPE_STRING) return std::nullopt;
  const pb::Reflection& reflection = *record.GetReflection();
  const bool repeated = field.is_repeated();
  for (int i = 0; i < (repeated ? reflection.FieldSize(record, &field) : 1); ++i) {
    std::optional<Loss> loss;
    if (field.message_type()) {
      loss = find_loss(repeated ? reflection.GetRepeatedMessage(record, &field, i)
                                : reflection.GetMessage(record, &field),
                       depth + 1);
    } else if (!is_utf8(repeated ? reflection.GetRepeatedString(record, &field, i)
                                 : reflection.GetString(record, &field))) {
      loss = {"", "is a string that is not UTF-8"};
    }
    if (!loss) continue;
    loss->path.insert(0, "." + field.name() + (repeated ? fmt::format("[{}]", i) : ""));
    return loss;
  }
  return std::nullopt;
}

std::optional<Loss> find_loss(const pb::Message& record, int depth) {
  if (depth > kDeepestRecord)
    return Loss{"", fmt::format("is nested deeper than {} levels", kDeepestRecord)};
  const pb::Reflection& reflection = *record.GetReflection();
  if (const pb::UnknownFieldSet& unknown = reflection.GetUnknownFields(record); !unknown.empty()) {
    const int number = unknown.field(0).number();
    if (const FieldDescriptor* field = record.GetDescriptor()->FindFieldByNumber(number))
      return Loss{"." + field->name(), "holds a value that its type does not have"};
    return Loss{"",
                fmt::format("has a field numbered {}, which the schema does not define", number)};
  }
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(record, &fields);
  for (const FieldDescriptor* field : fields)
    if (auto loss = find_loss(record, *field, depth)) return loss;
  switch (record.GetDescriptor()->well_known_type()) {
    case pb::Descriptor::WELLKNOWNTYPE_ANY:
      return find_loss_in_any(record, depth);
    case pb::Descriptor::WELLKNOWNTYPE_VALUE:
      return find_loss_in_value(record, fields);
    case pb::Descriptor::WELLKNOWNTYPE_FIELDMASK:
      return find_loss_in_field_mask(record);
    default:
      return std::nullopt;
  }
}

}  // namespace

Result<void> check_whole(const pb::Message& record) {
  if (const auto loss = find_loss(record, 0))
    return misfit(record, (loss->path.empty() ? "it" : loss->path.substr(1)) + " " + loss->cause);
  if (record.IsInitialized()) return {};
  return misfit(record, "required fields are missing: " + record.InitializationErrorString());
}

Result<std::string> json_to_bytes(std::string_view json, const pb::Message& prototype) {
  // libprotobuf's parser takes text that is not JSON, and its errors name no line.
  Json value = TRY(parse_json(json, {.error_code = ErrorCode::kInvalidData}));
  if (const Result<void> ready = prepare_json_input(value, *prototype.GetDescriptor()); !ready)
    return misfit(prototype, ready.error().message);
  const pb::LogSilencer silence;
  const std::unique_ptr<pb::Message> record(prototype.New());
  const pb::util::Status status = pb::util::JsonStringToMessage(value.dump(), record.get());
  if (!status.ok()) return misfit(prototype, cause_of(status));
  TRY(check_whole(*record));
  return to_bytes(*record);
}

Result<std::string> bytes_to_json(std::string_view bytes, const pb::Message& prototype) {
  if (!FieldRoom::suffices(bytes, *prototype.GetDescriptor()))
    return misfit(prototype, fmt::format("it {}", FieldRoom::kExceeded));
  const pb::LogSilencer silence;
  const std::unique_ptr<pb::Message> record(prototype.New());
  if (!record->ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return misfit(prototype,
                  "the bytes are cut short, are not Protobuf, or hold a string that is not UTF-8");
  TRY(check_whole(*record));
  return to_json(*record);
}

Result<std::string> to_json(const pb::Message& record, bool with_defaults) {
  const pb::LogSilencer silence;
  pb::util::JsonPrintOptions options;
  options.always_print_primitive_fields = with_defaults;
  std::string json;
  const pb::util::Status status = pb::util::MessageToJsonString(record, &json, options);
  if (!status.ok()) return misfit(record, cause_of(status));
  return json;
}

std::string to_bytes(const pb::Message& record) {
  std::string bytes;
  {
    pb::io::StringOutputStream stream(&bytes);
    pb::io::CodedOutputStream out(&stream);
    out.SetSerializationDeterministic(true);
    record.SerializePartialToCodedStream(&out);
  }
  return bytes;
}

}  // namespace cadastre::proto
