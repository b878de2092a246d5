#include "base/text.h"
#include "fuzz.h"
#include "schema_properties.h"
#include "serde/framing.h"

namespace cadastre::fuzz {
namespace {

void check_descriptor(const Schema& schema, std::span<const Dependency> dependencies,
                      std::string_view damage) {
  const Result<std::string> rendered = schema.render("serialized");
  if (!rendered) return;
  const std::string descriptor = damaged(from_base64(*rendered).value(), damage);
  checked_schema(protobuf_format(), to_base64(descriptor), dependencies);
}

void check_framing(std::string_view bytes, std::string_view header) {
  std::optional<serde::Frame> frame = serde::Frame::read(bytes, header);
  if (!frame)
    return require(!serde::Frame::why_unreadable(bytes, header).message.empty(),
                   "an unreadable frame has a cause");
  (void)serde::describe_marker(frame->marker());
  const Result<MessagePath> path = frame->take_indexes();
  if (!path) return;
  require(bytes.ends_with(frame->data()), "the data ends the message");
  const std::string rebuilt = std::string(frame->marker()) + serde::encode_indexes(*path);
  require(required(serde::Frame::read(rebuilt, "")->take_indexes(), "indexes decode") == *path,
          "indexes survive encoding and decoding");
}

}  // namespace

// The writer's schema, the reader's, and one that both may import.
void fuzz_protobuf_schema(const Input& input) {
  const auto dependencies = dependencies_from(protobuf_format(), input[2]);
  const SchemaPtr writer = checked_schema(protobuf_format(), input[0], dependencies);
  if (!writer) return;
  const std::string plain = required(writer->render("ignore_extensions"), "a schema renders");
  required(protobuf_format().parse(plain, dependencies, {.strictness = Strictness::kStored}),
           "a schema without its extensions parses");
  if (const Result<SchemaPtr> reader = protobuf_format().parse(input[1], dependencies, {}))
    (void)checked_comparison(**reader, *writer);
}

// A schema, a record as JSON, damage to its bytes, damage to the schema's descriptor, and damage to
// a frame.
void fuzz_protobuf_data(const Input& input) {
  const std::string frame = damaged("", input[4]);
  check_framing(frame, "");
  check_framing(input[2], frame);

  const Result<SchemaPtr> schema = protobuf_format().parse(input[0], {}, {});
  if (!schema) return;
  if (!input[3].empty()) return check_descriptor(**schema, {}, input[3]);
  const Result<std::string> encoded = (*schema)->encode(input[1], {0});
  check_decoding(**schema, damaged(encoded ? *encoded : "", input[2]), {0});
}

}  // namespace cadastre::fuzz
