#pragma once

#include <string>
#include <vector>

namespace google::protobuf {
class FieldDescriptor;
class Message;
}  // namespace google::protobuf

// Putting sample values into dynamic messages, and seeing what a message holds.
namespace cadastre::proto {

// From the plainest to the most extreme.
enum class Sample { kFirst, kSecond, kLargest };

// Sets a field, or adds a value to a repeated one. A message gets a value in its field with the
// index `member`, if it has that many.
void add_sample(google::protobuf::Message& record, const google::protobuf::FieldDescriptor& field,
                Sample sample, int member = 0);

void add_enum_value(google::protobuf::Message& record,
                    const google::protobuf::FieldDescriptor& field, int number);

// The message in a field, made if need be; in a repeated field, a new one.
google::protobuf::Message& add_message(google::protobuf::Message& record,
                                       const google::protobuf::FieldDescriptor& field);

// Sets the required fields that are missing, at every depth. It gives up on a record that would be
// large or endless.
void fill_required(google::protobuf::Message& record);

// A field's values, in a form that is equal for the same data whatever its types are called.
std::vector<std::string> values_of(const google::protobuf::Message& record,
                                   const google::protobuf::FieldDescriptor& field);

}  // namespace cadastre::proto
