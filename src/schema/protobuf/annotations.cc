#include "schema/protobuf/annotations.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/json.h"
#include "base/try.h"
#include "schema/protobuf/option_value.h"

namespace cadastre::proto {
namespace {

constexpr std::string_view kMessageMeta = "confluent.message_meta";
constexpr std::string_view kFieldMeta = "confluent.field_meta";
constexpr std::string_view kEnumMeta = "confluent.enum_meta";
constexpr std::string_view kMetaImport = "confluent/meta.proto";

bool sets(const Option& option, std::string_view meta) {
  if (!option.name.starts_with('(')) return false;
  const size_t start = option.name.starts_with("(.") ? 2 : 1;
  return std::string_view(option.name).substr(start, option.name.find(')') - start) == meta;
}

// All that `options` assign to `meta`, as one message.
Value meta_of(const Options& options, std::string_view meta) {
  Value merged{.kind = Value::Kind::kMessage};
  for (const Option& option : options) {
    if (!sets(option, meta)) continue;
    Value part = assignment_of(option).value;
    if (part.kind == Value::Kind::kMessage)
      std::ranges::move(part.items, std::back_inserter(merged.items));
  }
  gather_members(merged);
  return merged;
}

std::vector<std::string> strings_of(const Value& meta, std::string_view key) {
  std::vector<std::string> strings;
  for (const Value& member : meta.items)
    if (member.key == key)
      for (const Value& item : items_of(member)) strings.push_back(item.text);
  return strings;
}

class Outliner {
 public:
  std::vector<OutlineEntry> outline(const File& file) {
    add_types(file);
    return std::move(entries_);
  }

 private:
  void add_types(const Scope& scope) {
    for (const Message& message : scope.messages)
      if (!message.is_map_entry) add_message(message);
    for (const Enum& enumeration : scope.enums)
      add(OutlineEntry::Kind::kEnum, std::string(enumeration.local_name()), "enum",
          meta_of(enumeration.options, kEnumMeta));
  }

  void add_message(const Message& message) {
    add(OutlineEntry::Kind::kRecord, std::string(message.local_name()), "message",
        meta_of(message.options, kMessageMeta));
    for (const Field& field : message.fields)
      add(OutlineEntry::Kind::kField, qualified(message.local_name(), field.name),
          field.described_type(), meta_of(field.options, kFieldMeta));
    for (const Field& field : message.fields)
      if (field.form == Form::kGroup) add_message(*field.body);
    add_types(message);
  }

  void add(OutlineEntry::Kind kind, std::string path, std::string type, const Value& meta) {
    const std::vector<std::string> docs = strings_of(meta, "doc");
    entries_.push_back({kind, std::move(path), std::move(type), docs.empty() ? "" : docs.back(),
                        strings_of(meta, "tags")});
  }

  std::vector<OutlineEntry> entries_;
};

// Returns whether the entity now has a meta option.
bool change_tags(Options& options, std::string_view meta_name, const std::vector<std::string>& tags,
                 bool adding) {
  Value meta = meta_of(options, meta_name);
  std::set<std::string> left_out;
  if (!adding) left_out.insert(tags.begin(), tags.end());
  std::vector<std::string> wanted = strings_of(meta, "tags");
  if (adding) wanted.insert(wanted.end(), tags.begin(), tags.end());
  Value list{.kind = Value::Kind::kList, .key = "tags"};
  for (std::string& tag : wanted)
    if (left_out.insert(tag).second) list.items.push_back({Value::Kind::kString, std::move(tag)});

  std::erase_if(meta.items, [](const Value& member) { return member.key == "tags"; });
  if (!list.items.empty()) meta.items.push_back(std::move(list));
  std::erase_if(options, [&](const Option& option) { return sets(option, meta_name); });
  if (meta.items.empty()) return false;
  options.push_back({fmt::format("({})", meta_name), std::move(meta)});
  return true;
}

class Entities {
 public:
  explicit Entities(File& file) : package_(file.package) {
    for_each_message(file, [&](Message& message, std::string_view) {
      if (message.form == Form::kMap) return;
      records_.emplace(message.full_name, &message.options);
      for (Field& field : message.fields) {
        fields_.emplace(qualified(message.full_name, field.name), &field.options);
        if (field.oneof < 0) continue;
        const std::string oneof = qualified(message.full_name, message.oneofs[field.oneof].name);
        fields_.emplace(qualified(oneof, field.name), &field.options);
      }
    });
  }

  Result<bool> change(const TaggedEntity& entity, bool adding) const {
    const bool is_record = entity.kind == TaggedEntity::Kind::kRecord;
    const auto& known = is_record ? records_ : fields_;
    const std::string path = entity.path.substr(entity.path.starts_with('.') ? 1 : 0);
    auto found = known.find(qualified(package_, path));
    if (found == known.end()) found = known.find(path);
    if (found == known.end())
      return Error{ErrorCode::kInvalidSchema,
                   fmt::format("the schema has no {} at the path {}; write it as {}",
                               is_record ? "message" : "field", quote(entity.path),
                               is_record ? "Outer.Inner" : "Message.field")};
    return change_tags(*found->second, is_record ? kMessageMeta : kFieldMeta, entity.tags, adding);
  }

 private:
  std::string package_;
  std::map<std::string, Options*> records_;
  std::map<std::string, Options*> fields_;
};

}  // namespace

std::vector<OutlineEntry> outline_of(const File& file) { return Outliner().outline(file); }

Result<void> edit_tags(File& file, std::span<const TaggedEntity> add,
                       std::span<const TaggedEntity> remove) {
  const Entities entities(file);
  bool uses_meta = false;
  for (const TaggedEntity& entity : add) uses_meta |= TRY(entities.change(entity, true));
  for (const TaggedEntity& entity : remove) TRY(entities.change(entity, false));
  // Without the import, protoc could not compile the result.
  if (uses_meta && std::ranges::count(file.imports, kMetaImport, &Import::path) == 0)
    file.imports.push_back({std::string(kMetaImport)});
  return {};
}

}  // namespace cadastre::proto
