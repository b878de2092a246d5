#include "schema/protobuf/protobuf_schema.h"

#include <fmt/format.h>
#include <google/protobuf/descriptor.pb.h>

#include <limits>

#include "base/json.h"
#include "base/text.h"
#include "base/try.h"
#include "schema/protobuf/annotations.h"
#include "schema/protobuf/compare.h"
#include "schema/protobuf/examples.h"
#include "schema/protobuf/json_mapping.h"
#include "schema/protobuf/parser.h"
#include "schema/protobuf/pool.h"
#include "schema/protobuf/printer.h"
#include "schema/protobuf/rewrite.h"
#include "schema/protobuf/symbols.h"
#include "schema/protobuf/to_descriptor.h"

namespace cadastre::proto {
namespace {

// Extends `path` to the message with this full name, if it is among or within `messages`.
bool find_path(const std::vector<const Message*>& messages, std::string_view full_name,
               MessagePath& path) {
  for (size_t i = 0; i < messages.size(); ++i) {
    if (!full_name.starts_with(messages[i]->full_name)) continue;
    path.push_back(static_cast<int>(i));
    if (full_name == messages[i]->full_name ||
        find_path(indexed_messages(*messages[i]), full_name, path))
      return true;
    path.pop_back();
  }
  return false;
}

}  // namespace

ProtobufSchema::ProtobufSchema(std::shared_ptr<const File> file, bool has_lines, size_t footprint)
    : file_(std::move(file)), has_lines_(has_lines), footprint_(footprint) {}

ProtobufSchema::~ProtobufSchema() = default;

const std::string& ProtobufSchema::text() const {
  std::call_once(printed_, [this] { text_ = print_file(*file_); });
  return text_;
}

Result<std::unique_ptr<File>> ProtobufSchema::copy() const {
  std::unique_ptr<File> file = TRY(parse_file(text(), std::numeric_limits<int>::max()));
  TRY(link(*file, reachable_references(*file_)));
  return file;
}

Result<std::string> ProtobufSchema::normalized_text() const {
  const std::unique_ptr<File> file = TRY(copy());
  normalize(*file);
  return print_file(*file);
}

Result<std::string> ProtobufSchema::render(std::string_view format) const {
  if (format != "serialized" && format != "ignore_extensions") return text();
  // From the stored text, so that the answer does not depend on how the schema was first written.
  const std::unique_ptr<File> file = TRY(copy());
  if (format == "ignore_extensions") {
    remove_extensions(*file);
    return print_file(*file);
  }
  const google::protobuf::LogSilencer silence;
  google::protobuf::FileDescriptorProto descriptor;
  descriptor.set_name("default");
  TRY(to_descriptor(*file, descriptor));
  return to_base64(descriptor.SerializePartialAsString());
}

Result<Findings> ProtobufSchema::compare_as_reader(const Schema& writer,
                                                   const CompareOptions& options) const {
  const ProtobufSchema& other = of(writer);
  Differences differences = TRY(compare(*file_, *other.file_, options));
  if (options.examples) add_examples(*this, other, options.example_deadline, differences);
  if (!(options.direction == Direction::kBackward ? *this : other).has_lines_)
    for (Finding& finding : differences.findings) finding.line = 0;
  return std::move(differences.findings);
}

std::vector<std::string> ProtobufSchema::top_level_fields() const {
  std::vector<std::string> names;
  for (const Message& message : file_->messages)
    for (const Field& field : message.fields) names.push_back(field.name);
  return names;
}

std::vector<OutlineEntry> ProtobufSchema::outline() const { return outline_of(*file_); }

Result<std::string> ProtobufSchema::text_with_tags(std::span<const TaggedEntity> add,
                                                   std::span<const TaggedEntity> remove) const {
  const std::unique_ptr<File> file = TRY(copy());
  TRY(edit_tags(*file, add, remove));
  return print_file(*file);
}

const File& ProtobufSchema::file_of_records() const {
  const File* file = file_.get();
  while (file->messages.empty() && file->enums.empty() && file->imports.size() == 1 &&
         file->imports[0].is_public) {
    const auto target =
        std::ranges::find(file->references, file->imports[0].path, &Reference::path);
    if (target == file->references.end()) break;
    file = target->file.get();
  }
  return *file;
}

Result<RecordType> ProtobufSchema::record_type(std::string_view name) const {
  const File& file = file_of_records();
  if (name.empty()) {
    if (!file.messages.empty()) return RecordType{file.messages[0].full_name, {0}};
    return RecordType{file.enums.empty() ? "" : file.enums[0].full_name, {}};
  }
  if (name.starts_with('.')) name.remove_prefix(1);
  for (const std::string& full_name : {std::string(name), qualified(file.package, name)})
    if (MessagePath path; find_path(indexed_messages(file), full_name, path))
      return RecordType{full_name, path};
  return Error{
      ErrorCode::kInvalidData,
      fmt::format("the schema has no message named {}{}", quote(name),
                  file.messages.empty() ? "" : "; its first is " + file.messages[0].full_name)};
}

Result<const Pool*> ProtobufSchema::pool() const {
  std::call_once(loaded_, [this] {
    if (auto loaded = Pool::load(*file_)) {
      pool_ = *std::move(loaded);
    } else {
      pool_error_ = loaded.error();
    }
  });
  if (!pool_) return pool_error_;
  return pool_.get();
}

Result<const google::protobuf::Message*> ProtobufSchema::prototype(const MessagePath& path) const {
  const Message* message = nullptr;
  for (const int index : path.empty() ? MessagePath{0} : path) {
    const auto level = message ? indexed_messages(*message) : indexed_messages(file_of_records());
    message = index >= 0 && index < std::ssize(level) ? level[index] : nullptr;
    if (!message) break;
  }
  const google::protobuf::Message* found = message ? TRY(pool())->prototype(*message) : nullptr;
  if (found) return found;
  return Error{ErrorCode::kInvalidData,
               fmt::format("the schema has no message at the indexes [{}]", fmt::join(path, ", "))};
}

Result<std::string> ProtobufSchema::encode(std::string_view json, const MessagePath& path) const {
  return json_to_bytes(json, *TRY(prototype(path)));
}

Result<std::string> ProtobufSchema::decode(std::string_view bytes, const MessagePath& path) const {
  return bytes_to_json(bytes, *TRY(prototype(path)));
}

}  // namespace cadastre::proto
