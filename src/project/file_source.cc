#include "project/file_source.h"

#include "base/text.h"

namespace cadastre::project {

bool is_passed_over(std::string_view name) {
  return name.starts_with('.') || name == "node_modules";
}

std::optional<SchemaType> type_of_file(std::string_view name) {
  const std::string lower = to_lower(name);
  if (lower.ends_with(".avsc") || lower.ends_with(".avsc.json")) return SchemaType::kAvro;
  if (lower.ends_with(".proto")) return SchemaType::kProtobuf;
  if (lower.ends_with(".json")) return SchemaType::kJson;
  return std::nullopt;
}

std::string_view path_below(const Path& folder, const Path& path) {
  std::string_view start = folder.native();
  if (start.ends_with('/')) start.remove_suffix(1);
  std::string_view rest = path.native();
  if (!rest.starts_with(start)) return {};
  rest.remove_prefix(start.size());
  return rest.starts_with('/') ? rest.substr(1) : std::string_view();
}

}  // namespace cadastre::project
