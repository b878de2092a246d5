#include "project/manifest.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <toml++/toml.h>

#include "base/json.h"
#include "base/text.h"
#include "base/try.h"
#include "project/file_source.h"

namespace cadastre::project {
namespace {

Error fault(const toml::source_region& place, std::string_view cause) {
  return error_at(ErrorCode::kBadInput,
                  {static_cast<int>(place.begin.line), static_cast<int>(place.begin.column)},
                  cause);
}

Result<std::string> read_word(const toml::node& node) {
  if (node.is_string() && !node.as_string()->get().empty()) return node.as_string()->get();
  return fault(node.source(), "expected some text in quotes");
}

std::string normal_path(std::string_view written) {
  std::string path = Path(written).lexically_normal();
  if (path.ends_with('/')) path.pop_back();
  return path;
}

Result<std::vector<std::string>> read_paths(const toml::node& node) {
  if (!node.is_array()) return fault(node.source(), R"(expected a list, such as ["a", "b"])");
  std::vector<std::string> paths;
  for (const toml::node& item : *node.as_array())
    paths.push_back(normal_path(TRY(read_word(item))));
  return paths;
}

Result<Level> read_level(const toml::node& node) {
  if (const std::optional<Level> level = parse_level(TRY(read_word(node)))) return *level;
  return fault(node.source(),
               "a level is NONE, or BACKWARD, FORWARD or FULL with or without _TRANSITIVE");
}

Result<const toml::table*> read_table(const toml::node& node) {
  if (node.is_table()) return node.as_table();
  return fault(node.source(), R"(expected a table, such as [files."order.avsc"])");
}

Error unknown_key(const toml::key& key, std::string_view known) {
  return fault(key.source(), fmt::format("unknown key {}; use {}", quote(key.str()), known));
}

Result<Manifest::Entry> read_entry(const toml::node& node) {
  Manifest::Entry entry;
  for (const auto& [key, value] : *TRY(read_table(node))) {
    if (key == "subject") {
      entry.subject = TRY(read_word(value));
    } else if (key == "level") {
      entry.level = TRY(read_level(value));
    } else if (key == "type") {
      entry.type = parse_schema_type(to_upper(TRY(read_word(value))));
      if (!entry.type) return fault(value.source(), "a type is avro, protobuf or json");
    } else {
      return unknown_key(key, "subject, level or type, and put the file's name in quotes");
    }
  }
  return entry;
}

}  // namespace

std::optional<SchemaType> Manifest::type_of(std::string_view path) const {
  const auto entry = files.find(path);
  if (entry != files.end()) return entry->second.type ? entry->second.type : type_of_file(path);
  for (const std::string& pattern : ignore)
    if (fnmatch(pattern.c_str(), std::string(path).c_str(), FNM_LEADING_DIR) == 0)
      return std::nullopt;
  return type_of_file(path);
}

std::optional<Level> Manifest::level_of(std::string_view path) const {
  const auto entry = files.find(path);
  return entry != files.end() && entry->second.level ? entry->second.level : level;
}

std::string Manifest::subject_of(std::string_view path) const {
  const auto entry = files.find(path);
  if (entry != files.end() && !entry->second.subject.empty()) return entry->second.subject;
  const size_t ending = to_lower(path).rfind(".avsc.json");
  const std::string_view bare = path.substr(0, std::min(ending, path.rfind('.')));
  if (bare.ends_with("-key") || bare.ends_with("-value"))
    return std::string(bare.substr(bare.rfind('/') + 1));
  // Protobuf serializers look for an imported file under its path.
  return std::string(type_of(path) == SchemaType::kProtobuf ? path : bare);
}

Result<Manifest> parse_manifest(std::string_view text) {
  toml::table table;
  try {
    table = toml::parse(text);
  } catch (const toml::parse_error& error) {
    return fault(error.source(), error.description());
  }
  Manifest manifest;
  for (const auto& [key, value] : table) {
    if (key == "level") {
      manifest.level = TRY(read_level(value));
    } else if (key == "ignore") {
      manifest.ignore = TRY(read_paths(value));
    } else if (key == "import_roots") {
      manifest.import_roots = TRY(read_paths(value));
    } else if (key == "files") {
      for (const auto& [path, entry] : *TRY(read_table(value)))
        manifest.files[normal_path(path.str())] = TRY(read_entry(entry));
    } else {
      return unknown_key(key, "level, ignore, import_roots or files");
    }
  }
  return manifest;
}

}  // namespace cadastre::project
