#include "project/folder.h"

#include <fmt/core.h>

#include "base/errors.h"
#include "base/json.h"
#include "base/try.h"

namespace cadastre::project {
namespace {

Result<Manifest> read_manifest(const FileSource& source, const Path& root) {
  const Path path = root / kManifestName;
  if (!source.has(path)) return Manifest();
  Result<Manifest> manifest = parse_manifest(TRY(source.read(path)));
  if (!manifest) return at_place(source.name_of(path), manifest.error());
  for (const auto& [name, entry] : manifest->files) {
    const auto fault = [&, &name = name](std::string_view cause) {
      return Error{ErrorCode::kBadInput,
                   fmt::format("{} lists {}, {}", source.name_of(path), quote(name), cause)};
    };
    if (!source.has(root / name)) return fault("which is not there. Mend or remove the entry.");
    if (!manifest->type_of(name)) return fault("whose ending names no format. Give it a type.");
  }
  return manifest;
}

}  // namespace

Result<void> Folder::link_all() const {
  std::vector<SchemaFile*> files;
  for (const auto& [subject, member] : members) {
    Result<SchemaFile*> file = open(member);
    if (!file && member.type == SchemaType::kJson)
      return Error{
          file.error().code,
          fmt::format("{}\nIf it is no JSON Schema, give its type in {}, or ignore it there.",
                      file.error().message, kManifestName)};
    files.push_back(TRY(std::move(file)));
  }
  for (SchemaFile* file : files) TRY(workspace->link(*file));
  return {};
}

Result<SchemaFile*> Folder::parse(const Member& member) const {
  SchemaFile* file = TRY(open(member));
  TRY(workspace->parse(*file));
  return file;
}

Error no_schemas_in(std::string_view folder_name) {
  return {ErrorCode::kBadInput,
          fmt::format("{} holds no .avsc, .proto or .json file", folder_name)};
}

Result<Folder> open_folder(const FileSource& source, const Path& root,
                           const std::vector<Path>& include_paths, Strictness strictness) {
  const Manifest manifest = TRY(read_manifest(source, root));
  Folder folder;
  for (const Path& path : TRY(source.list(root, true))) {
    const std::string_view name = path_below(root, path);
    const std::optional<SchemaType> type = manifest.type_of(name);
    if (!type) continue;
    const auto [claim, is_first] = folder.members.try_emplace(
        manifest.subject_of(name), Member{path, *type, manifest.level_of(name)});
    if (!is_first)
      return Error{ErrorCode::kBadInput,
                   fmt::format("{} and {} both claim the subject {}. Rename one, or give it "
                               "another subject in {}.",
                               source.name_of(claim->second.path), source.name_of(path),
                               quote(claim->first), kManifestName)};
  }

  Search search{.roots = {{root}}, .top = root, .type_of = [manifest, root](const Path& path) {
                  const std::string_view name = path_below(root, path);
                  return name.empty() ? type_of_file(path.native()) : manifest.type_of(name);
                }};
  for (const std::string& path : manifest.import_roots)
    search.roots.push_back({(root / path).lexically_normal()});
  for (const Path& path : include_paths) search.roots.push_back({path});
  folder.workspace = std::make_unique<Workspace>(source, std::move(search), strictness);
  return folder;
}

}  // namespace cadastre::project
