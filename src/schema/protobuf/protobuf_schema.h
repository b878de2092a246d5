#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "schema/protobuf/model.h"
#include "schema/schema.h"

namespace google::protobuf {
class Message;
}

namespace cadastre::proto {

class Pool;

class ProtobufSchema final : public Schema {
 public:
  // `file` is linked. Its lines are not the user's if it came as a descriptor.
  ProtobufSchema(std::shared_ptr<const File> file, bool has_lines, size_t footprint);
  ~ProtobufSchema() override;

  static const ProtobufSchema& of(const Schema& schema) {
    return dynamic_cast<const ProtobufSchema&>(schema);
  }

  const std::shared_ptr<const File>& file() const { return file_; }
  // Loaded on the first call.
  Result<const Pool*> pool() const;
  Result<const google::protobuf::Message*> prototype(const MessagePath& path) const;

  SchemaType type() const override { return SchemaType::kProtobuf; }
  size_t footprint() const override { return footprint_; }
  const std::string& text() const override;
  Result<std::string> normalized_text() const override;
  Result<std::string> render(std::string_view format) const override;
  bool equivalent(const Schema& other) const override { return text() == other.text(); }
  Result<Findings> compare_as_reader(const Schema& writer,
                                     const CompareOptions& options) const override;
  std::vector<std::string> top_level_fields() const override;
  std::vector<OutlineEntry> outline() const override;
  Result<std::string> text_with_tags(std::span<const TaggedEntity> add,
                                     std::span<const TaggedEntity> remove) const override;
  Result<RecordType> record_type(std::string_view name) const override;
  Result<std::string> encode(std::string_view json, const MessagePath& path) const override;
  Result<std::string> decode(std::string_view bytes, const MessagePath& path) const override;

 private:
  // A linked file of the stored text, for changing.
  Result<std::unique_ptr<File>> copy() const;
  // Where message indexes count: in this file, or in the one that it only imports publicly.
  const File& file_of_records() const;

  const std::shared_ptr<const File> file_;
  const bool has_lines_;
  const size_t footprint_;
  mutable std::once_flag printed_;
  mutable std::string text_;
  mutable std::once_flag loaded_;
  mutable std::unique_ptr<Pool> pool_;
  mutable Error pool_error_;
};

}  // namespace cadastre::proto
