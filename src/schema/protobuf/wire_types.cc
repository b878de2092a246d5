#include "schema/protobuf/wire_types.h"

#include <algorithm>

namespace cadastre::proto {
namespace {

// One scalar stands for all whose bytes read as each other's.
Scalar encoding_of(const TypeName& type) {
  switch (type.scalar) {
    case Scalar::kNone:  // An enum.
    case Scalar::kBool:
    case Scalar::kInt32:
    case Scalar::kUint32:
    case Scalar::kUint64:
      return Scalar::kInt64;
    case Scalar::kSint32:
      return Scalar::kSint64;
    case Scalar::kSfixed32:
      return Scalar::kFixed32;
    case Scalar::kSfixed64:
      return Scalar::kFixed64;
    case Scalar::kString:
      return Scalar::kBytes;
    default:
      return type.scalar;
  }
}

// How many bits the largest value takes. It orders the types of one encoding.
int magnitude_bits(const TypeName& type) {
  switch (type.scalar) {
    case Scalar::kBool:
      return 1;
    case Scalar::kNone:
    case Scalar::kInt32:
    case Scalar::kSint32:
    case Scalar::kSfixed32:
      return 31;
    case Scalar::kUint32:
    case Scalar::kFixed32:
      return 32;
    case Scalar::kInt64:
    case Scalar::kSint64:
    case Scalar::kSfixed64:
      return 63;
    default:
      return 64;
  }
}

}  // namespace

bool same_encoding(const TypeName& a, const TypeName& b) {
  return encoding_of(a) == encoding_of(b);
}

bool holds(const TypeName& reader, const TypeName& writer) {
  if (writer.enumeration && reader.scalar == Scalar::kBool)
    return std::ranges::all_of(writer.enumeration->values,
                               [](const EnumValue& value) { return value.number <= 1; });
  return magnitude_bits(reader) >= magnitude_bits(writer);
}

}  // namespace cadastre::proto
