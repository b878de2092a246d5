#include "schema/protobuf/samples.h"

#include <fmt/format.h>
#include <google/protobuf/message.h>

#include <limits>

#include "base/text.h"

namespace cadastre::proto {
namespace {

namespace pb = google::protobuf;
using pb::FieldDescriptor;
using pb::Reflection;

constexpr int kDeepestSample = 3;
constexpr int kDeepestRequired = 48;
constexpr int kMostRequiredMessages = 1000;

template <typename T>
using Setter = void (Reflection::*)(pb::Message*, const FieldDescriptor*, T) const;

template <typename T>
void put(pb::Message& record, const FieldDescriptor& field, Setter<T> set, Setter<T> add,
         std::type_identity_t<T> value) {
  (record.GetReflection()->*(field.is_repeated() ? add : set))(&record, &field, std::move(value));
}

template <typename T>
void put_number(pb::Message& record, const FieldDescriptor& field, Setter<T> set, Setter<T> add,
                Sample sample) {
  const auto plain = static_cast<T>(sample == Sample::kFirst ? 1.5 : 2.5);
  put(record, field, set, add, sample == Sample::kLargest ? std::numeric_limits<T>::max() : plain);
}

int enum_sample(const pb::EnumDescriptor& type, Sample sample) {
  // The first value is often zero, which proto3 does not write.
  if (sample != Sample::kLargest)
    return type.value((static_cast<int>(sample) + 1) % type.value_count())->number();
  int largest = type.value(0)->number();
  for (int i = 1; i < type.value_count(); ++i) largest = std::max(largest, type.value(i)->number());
  return largest;
}

void add_sample(pb::Message& record, const FieldDescriptor& field, Sample sample, int member,
                int depth) {
  using R = Reflection;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return put_number(record, field, &R::SetInt32, &R::AddInt32, sample);
    case FieldDescriptor::CPPTYPE_INT64:
      return put_number(record, field, &R::SetInt64, &R::AddInt64, sample);
    case FieldDescriptor::CPPTYPE_UINT32:
      return put_number(record, field, &R::SetUInt32, &R::AddUInt32, sample);
    case FieldDescriptor::CPPTYPE_UINT64:
      return put_number(record, field, &R::SetUInt64, &R::AddUInt64, sample);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return put_number(record, field, &R::SetFloat, &R::AddFloat, sample);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return put_number(record, field, &R::SetDouble, &R::AddDouble, sample);
    case FieldDescriptor::CPPTYPE_BOOL:
      return put(record, field, &R::SetBool, &R::AddBool, sample != Sample::kSecond);
    case FieldDescriptor::CPPTYPE_STRING:
      return put(record, field, &R::SetString, &R::AddString, sample == Sample::kFirst ? "a" : "b");
    case FieldDescriptor::CPPTYPE_ENUM:
      return add_enum_value(record, field, enum_sample(*field.enum_type(), sample));
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  pb::Message& inner = add_message(record, field);
  const pb::Descriptor& type = *field.message_type();
  if (field.is_map()) {
    add_sample(inner, *type.map_key(), sample, 0, depth);
    return add_sample(inner, *type.map_value(), sample, member, depth);
  }
  // An Any has a JSON form only if it names a real type.
  if (depth < kDeepestSample && member < type.field_count() &&
      type.well_known_type() != pb::Descriptor::WELLKNOWNTYPE_ANY)
    add_sample(inner, *type.field(member), sample, 0, depth + 1);
}

void fill_required(pb::Message& record, int depth, int& messages_left) {
  if (depth > kDeepestRequired || --messages_left < 0) return;
  const Reflection& reflection = *record.GetReflection();
  for (int i = 0; i < record.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor& field = *record.GetDescriptor()->field(i);
    const bool missing = field.is_required() && !reflection.HasField(record, &field);
    if (!field.message_type()) {
      if (missing) add_sample(record, field, Sample::kFirst, 0, 0);
    } else if (field.is_repeated()) {
      for (int k = 0; k < reflection.FieldSize(record, &field); ++k)
        fill_required(*reflection.MutableRepeatedMessage(&record, &field, k), depth + 1,
                      messages_left);
    } else if (missing || reflection.HasField(record, &field)) {
      fill_required(add_message(record, field), depth + 1, messages_left);
    }
  }
}

std::string flattened(const pb::Message& record) {
  std::vector<const FieldDescriptor*> fields;
  record.GetReflection()->ListFields(record, &fields);
  std::string text = "{";
  for (const FieldDescriptor* field : fields)
    text += fmt::format("{}:{};", field->number(), fmt::join(values_of(record, *field), ","));
  return text + "}";
}

std::string value_at(const pb::Message& record, const FieldDescriptor& field, int index) {
  using R = Reflection;
  const auto get = [&](auto single, auto repeated) -> decltype(auto) {
    const R& reflection = *record.GetReflection();
    return field.is_repeated() ? (reflection.*repeated)(record, &field, index)
                               : (reflection.*single)(record, &field);
  };
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return std::to_string(get(&R::GetInt32, &R::GetRepeatedInt32));
    case FieldDescriptor::CPPTYPE_INT64:
      return std::to_string(get(&R::GetInt64, &R::GetRepeatedInt64));
    case FieldDescriptor::CPPTYPE_UINT32:
      return std::to_string(get(&R::GetUInt32, &R::GetRepeatedUInt32));
    case FieldDescriptor::CPPTYPE_UINT64:
      return std::to_string(get(&R::GetUInt64, &R::GetRepeatedUInt64));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return fmt::to_string(get(&R::GetFloat, &R::GetRepeatedFloat));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return fmt::to_string(get(&R::GetDouble, &R::GetRepeatedDouble));
    case FieldDescriptor::CPPTYPE_BOOL:
      return get(&R::GetBool, &R::GetRepeatedBool) ? "1" : "0";
    case FieldDescriptor::CPPTYPE_ENUM:
      return std::to_string(get(&R::GetEnumValue, &R::GetRepeatedEnumValue));
    case FieldDescriptor::CPPTYPE_STRING:
      return "x" + to_hex(get(&R::GetString, &R::GetRepeatedString));
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  const R& reflection = *record.GetReflection();
  return flattened(field.is_repeated() ? reflection.GetRepeatedMessage(record, &field, index)
                                       : reflection.GetMessage(record, &field));
}

}  // namespace

void add_sample(pb::Message& record, const FieldDescriptor& field, Sample sample, int member) {
  add_sample(record, field, sample, member, 0);
}

void add_enum_value(pb::Message& record, const FieldDescriptor& field, int number) {
  put(record, field, &Reflection::SetEnumValue, &Reflection::AddEnumValue, number);
}

pb::Message& add_message(pb::Message& record, const FieldDescriptor& field) {
  const Reflection& reflection = *record.GetReflection();
  return *(field.is_repeated() ? reflection.AddMessage(&record, &field)
                               : reflection.MutableMessage(&record, &field));
}

void fill_required(pb::Message& record) {
  int messages_left = kMostRequiredMessages;
  fill_required(record, 0, messages_left);
}

std::vector<std::string> values_of(const pb::Message& record, const FieldDescriptor& field) {
  const Reflection& reflection = *record.GetReflection();
  const int count = field.is_repeated() ? reflection.FieldSize(record, &field)
                                        : static_cast<int>(!field.has_presence() ||
                                                           reflection.HasField(record, &field));
  std::vector<std::string> values;
  for (int i = 0; i < count; ++i) values.push_back(value_at(record, field, i));
  if (field.is_map()) std::ranges::sort(values);
  return values;
}

}  // namespace cadastre::proto
