#include "schema/avro/entities.h"

#include <fmt/core.h>

#include <unordered_set>

#include "base/try.h"

namespace cadastre::avro {
namespace {

constexpr std::string_view kTagsKey = "confluent:tags";

std::vector<std::string> tags_in(const Json::Object& props) {
  std::vector<std::string> tags;
  if (const Json* list = find_prop(props, kTagsKey); list && list->is_array())
    for (const Json& tag : list->as_array())
      if (tag.is_string()) tags.push_back(tag.as_string());
  return tags;
}

class TagEditor {
 public:
  explicit TagEditor(const Document& document) {
    for (const Type* type : document.named)
      if (type->kind == Kind::kRecord) records_.emplace(type->full_name, type);
    for (const Type* type : document.named)
      if (type->kind == Kind::kRecord) records_.emplace(type->short_name(), type);
  }

  Result<void> apply(const TaggedEntity& entity, bool adding) {
    const Annotated* owner = TRY(find(entity));
    Json::Object& props = edited_.try_emplace(owner, owner->props).first->second;
    std::vector<std::string> tags = tags_in(props);
    std::unordered_set<std::string_view> left_out;
    if (adding)
      tags.insert(tags.end(), entity.tags.begin(), entity.tags.end());
    else
      left_out.insert(entity.tags.begin(), entity.tags.end());
    Json::Array kept;
    for (const std::string& tag : tags)
      if (left_out.insert(tag).second) kept.emplace_back(tag);
    Json object(std::move(props));
    if (kept.empty())
      object.erase(kTagsKey);
    else
      object.set(kTagsKey, std::move(kept));
    props = std::move(object.as_object());
    return {};
  }

  PropsByOwner take() { return std::move(edited_); }

 private:
  Result<const Annotated*> find(const TaggedEntity& entity) const {
    std::string_view path = entity.path;
    if (path.starts_with('.')) path.remove_prefix(1);
    const bool is_field = entity.kind == TaggedEntity::Kind::kField;
    if (const auto found = records_.find(is_field ? name_space_of(path) : path);
        found != records_.end()) {
      const Type& record = *found->second;
      if (!is_field) return &record;
      if (const int field = record.index.find(short_name_of(path)); field >= 0)
        return &record.fields[field];
    }
    return Error{
        ErrorCode::kInvalidSchema,
        fmt::format("the schema defines no {} {}; a path reads namespace.Record{}",
                    is_field ? "field" : "record", quote(entity.path), is_field ? ".field" : "")};
  }

  std::unordered_map<std::string_view, const Type*> records_;
  PropsByOwner edited_;
};

}  // namespace

std::vector<OutlineEntry> outline_of(const Document& document) {
  using Part = OutlineEntry::Kind;
  std::vector<OutlineEntry> entries;
  for (const Type* type : document.named) {
    if (type->kind == Kind::kFixed) continue;
    entries.push_back({type->kind == Kind::kEnum ? Part::kEnum : Part::kRecord, type->full_name,
                       std::string(keyword_of(type->kind)), type->doc.value_or(""),
                       tags_in(type->props)});
    for (const Field& field : type->fields)
      entries.push_back({Part::kField, type->full_name + "." + field.name, describe(*field.type),
                         field.doc.value_or(""), tags_in(field.props)});
  }
  return entries;
}

Result<PropsByOwner> retagged(const Document& document, std::span<const TaggedEntity> add,
                              std::span<const TaggedEntity> remove) {
  TagEditor editor(document);
  for (const TaggedEntity& entity : add) TRY(editor.apply(entity, true));
  for (const TaggedEntity& entity : remove) TRY(editor.apply(entity, false));
  return editor.take();
}

}  // namespace cadastre::avro
