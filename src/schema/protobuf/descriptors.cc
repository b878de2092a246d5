#include "schema/protobuf/descriptors.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <map>

#include "base/try.h"
#include "schema/protobuf/from_descriptor.h"
#include "schema/protobuf/option_codec.h"
#include "schema/protobuf/printer.h"
#include "schema/protobuf/protobuf_schema.h"
#include "schema/protobuf/symbols.h"

namespace cadastre::proto {
namespace {

namespace pb = google::protobuf;

using Converted = std::map<const pb::FileDescriptor*, std::shared_ptr<File>>;

// The imports are converted too, because they declare the custom options.
Result<std::shared_ptr<File>> convert(const pb::FileDescriptor& descriptor, Converted& converted) {
  if (const auto found = converted.find(&descriptor); found != converted.end())
    return found->second;
  std::vector<Reference> references;
  for (int i = 0; i < descriptor.dependency_count(); ++i) {
    const pb::FileDescriptor& import = *descriptor.dependency(i);
    if (is_builtin_path(import.name())) continue;
    const std::shared_ptr<File> file = TRY(convert(import, converted));
    references.push_back({import.name(), file});
    if (import.public_dependency_count() > 0)
      std::ranges::move(reachable_references(*file), std::back_inserter(references));
  }
  pb::FileDescriptorProto proto;
  descriptor.CopyTo(&proto);
  const std::shared_ptr<File> file = TRY(from_descriptor(proto, KeepOptions::kYes));
  TRY(link(*file, references));
  return converted[&descriptor] = file;
}

}  // namespace

Result<const pb::Message*> prototype_of(const Schema& schema, const MessagePath& path) {
  return ProtobufSchema::of(schema).prototype(path);
}

Result<std::string> schema_text_of(const pb::FileDescriptor& file) {
  Converted converted;
  const std::shared_ptr<File> model = TRY(convert(file, converted));
  decode_options(*model);
  return print_file(*model);
}

}  // namespace cadastre::proto
