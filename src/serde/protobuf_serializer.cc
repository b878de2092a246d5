#include <fmt/core.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <climits>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "cadastre/protobuf_serde.h"
#include "schema/protobuf/descriptors.h"
#include "serde/destination.h"
#include "serde/schema_loader.h"

namespace cadastre::detail {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FileDescriptor;
using google::protobuf::Message;
using Files = std::vector<const FileDescriptor*>;

Files direct_imports(const FileDescriptor& file) {
  Files imports;
  for (int i = 0; i < file.dependency_count(); ++i)
    if (!proto::is_builtin_path(file.dependency(i)->name())) imports.push_back(file.dependency(i));
  return imports;
}

void collect_imports(const FileDescriptor& file, std::unordered_set<const FileDescriptor*>& seen,
                     Files& order) {
  for (const FileDescriptor* import : direct_imports(file)) {
    if (!seen.insert(import).second) continue;
    collect_imports(*import, seen, order);
    order.push_back(import);
  }
}

// Each after those that it needs.
Files all_imports(const FileDescriptor& file) {
  std::unordered_set<const FileDescriptor*> seen;
  Files order;
  collect_imports(file, seen, order);
  return order;
}

// Registers or looks up the imports, and gives the definition that refers to them.
Result<SchemaDefinition> with_imports_published(const Client& client,
                                                const SerializerSettings& settings,
                                                const FileDescriptor& file) {
  std::unordered_map<const FileDescriptor*, int> versions;
  const auto definition_of = [&](const FileDescriptor& importer) -> Result<SchemaDefinition> {
    std::string text = TRY(proto::schema_text_of(importer));
    SchemaDefinition definition{SchemaType::kProtobuf, std::move(text)};
    for (const FileDescriptor* import : direct_imports(importer))
      definition.references.push_back({import->name(), import->name(), versions.at(import)});
    return definition;
  };
  for (const FileDescriptor* import : all_imports(file)) {
    const SchemaDefinition definition = TRY(definition_of(*import));
    const std::string subject = serde::seen_from(settings.subject, import->name());
    int version = TRY(serde::publish(client, settings, subject, definition))->version;
    // Older registries answer a registration with the id alone.
    if (version == 0)
      version = TRY(serde::publish(
                        client, {.choice = SchemaChoice::kLookup, .normalize = settings.normalize},
                        subject, definition))
                    ->version;
    versions[import] = version;
  }
  return definition_of(file);
}

Result<SchemaPtr> parse_locally(const FileDescriptor& file) {
  Files files = all_imports(file);
  files.push_back(&file);
  std::vector<Dependency> parsed;
  for (const FileDescriptor* each : files) {
    SchemaPtr schema = TRY(protobuf_format().parse(TRY(proto::schema_text_of(*each)), parsed,
                                                   {.strictness = Strictness::kStored}));
    parsed.push_back({each->name(), each->name(), 1, std::move(schema)});
  }
  return parsed.back().schema;
}

// The bytes follow the message's own descriptor, whichever schema the frame names.
Result<void> require_readable(const serde::Destination& destination, const Descriptor& type) {
  const SchemaPtr own = TRY(parse_locally(*type.file()));
  for (const Finding& finding : TRY(destination.schema->compare_as_reader(*own, {})))
    if (finding.breaking)
      return Error{ErrorCode::kIncompatibleSchema,
                   fmt::format("Schema id {} (new) cannot read this program's {} (old): {}",
                               destination.registered->id, type.full_name(), finding.message)};
  return {};
}

Result<serde::Envelope> envelope_for(const Client& client, const SerializerSettings& settings,
                                     const Descriptor& type) {
  serde::OwnSchema own{.record_name = type.full_name(), .type = SchemaType::kProtobuf};
  if (serde::uses_own_schema(settings))
    own.definition = TRY(with_imports_published(client, settings, *type.file()));
  const serde::Destination destination = TRY(serde::find_destination(client, settings, own));
  if (!own.definition) TRY(require_readable(destination, type));
  return destination.envelope;
}

[[gnu::cold]] Error unwritable(const Message& message) {
  if (message.IsInitialized())
    return {ErrorCode::kInvalidData, "The message is over Protobuf's limit of 2 GiB."};
  return {ErrorCode::kInvalidData,
          fmt::format("The {} lacks required fields: {}.", message.GetTypeName(),
                      message.InitializationErrorString())};
}

[[gnu::cold]] Error wrong_type(const Message& message, const Descriptor& type) {
  return {ErrorCode::kInvalidData,
          fmt::format("The serializer writes {}, and this {} has another descriptor.",
                      type.full_name(), message.GetTypeName())};
}

}  // namespace

struct ProtobufWriter::State : serde::CurrentPlan<serde::Envelope> {
  using CurrentPlan::CurrentPlan;
};

ProtobufWriter::ProtobufWriter(Client client, SerializerSettings settings, const Descriptor* type,
                               TypeCheck check)
    : type_to_check_(check == TypeCheck::kForEachMessage ? type : nullptr),
      state_(std::make_shared<State>(settings,
                                     [=] { return envelope_for(client, settings, *type); })) {}

Result<void> ProtobufWriter::prepare() const { return state_->prepare(); }

Result<void> ProtobufWriter::write(const Message* message, Payload& out) const {
  if (type_to_check_ && message->GetDescriptor() != type_to_check_)
    return wrong_type(*message, *type_to_check_);
  return state_->use([message, &out](const serde::Envelope& envelope) -> Result<void> {
    const size_t size = message->ByteSizeLong();
    if (size > INT_MAX || !message->IsInitialized()) return unwritable(*message);
    message->SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(envelope.wrap(out, size)));
    return {};
  });
}

}  // namespace cadastre::detail
