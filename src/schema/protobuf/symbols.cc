#include "schema/protobuf/symbols.h"

#include <fmt/core.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <unordered_set>

#include "base/text.h"
#include "base/try.h"
#include "schema/protobuf/builtins.h"
#include "schema/protobuf/expansion.h"

namespace cadastre::proto {
namespace {

// Each definition holds its full name, so without a limit memory could grow quadratically.
constexpr size_t kLongestFullName = 8192;

Result<void> declare(File& file, Allowance& allowance) {
  bool too_long = false;
  const auto full_name = [&](std::string_view scope, std::string_view name) {
    too_long = too_long || scope.size() + name.size() >= kLongestFullName;
    allowance.add_part(scope.size() + name.size());
    return too_long || allowance.exceeded() ? std::string() : qualified(scope, name);
  };
  const auto define = [&](Definition& definition, std::string_view scope) -> Symbol {
    definition.full_name = full_name(scope, definition.name);
    definition.file = &file;
    return {.full_name = definition.full_name, .file = &file};
  };
  for_each_message(file, [&](Message& message, std::string_view scope) {
    const Symbol symbol = define(message, scope);
    if (message.form != Form::kMap) file.symbols.emplace_back(symbol).message = &message;
  });
  for_each_scope(file, [&](Scope& scope, std::string_view name) {
    for (Enum& enumeration : scope.enums)
      file.symbols.emplace_back(define(enumeration, name)).enumeration = &enumeration;
    for (const Extend& extend : scope.extends) {
      for (const Field& field : extend.fields)
        file.symbols.push_back(
            {.full_name = file.extension_names.emplace_back(full_name(name, field.name)),
             .file = &file,
             .extension = &field,
             .extended = &extend.target});
    }
  });
  if (!too_long) return {};
  return Error{ErrorCode::kInvalidSchema,
               fmt::format("a name, with its package and enclosing messages, is longer than the "
                           "limit of {} characters",
                           kLongestFullName)};
}

void keep_needed_references(File& file, std::span<const Reference> references,
                            const std::unordered_set<const File*>& used) {
  std::unordered_set<std::string_view> imported;
  for (const Import& import : file.imports) imported.insert(import.path);
  std::unordered_set<std::string_view> kept;
  const auto keep = [&](const Reference& reference) {
    if (kept.insert(reference.path).second) file.references.push_back(reference);
  };
  for (const Reference& reference : references)
    if (imported.contains(reference.path) || used.contains(reference.file.get())) keep(reference);
  for (const Import& import : file.imports) {
    if (kept.contains(import.path)) continue;
    if (const Reference* builtin = builtin_file(import.path)) keep(*builtin);
  }
}

}  // namespace

struct Symbols::Tables {
  void add(const File& file) {
    for (const Symbol& symbol : file.symbols) by_name.try_emplace(symbol.full_name, &symbol);
  }

  // Adds the built-in files that could define `name`, unless a reference replaces them.
  void add_builtins_for(std::string_view name) {
    const std::span<const Reference> family = builtin_files_defining(name);
    if (family.empty() || !added_families.insert(family.data()).second) return;
    for (const Reference& builtin : family) {
      const auto replaces = [&](const Reference& given) { return given.path == builtin.path; };
      if (std::ranges::none_of(references, replaces)) add(*builtin.file);
    }
  }

  void add(const File& file, std::span<const Reference> given) {
    references = given;
    add(file);
    for (const Reference& reference : references) add(*reference.file);
  }

  std::vector<Reference> reached;
  std::span<const Reference> references;
  boost::unordered_flat_map<std::string_view, const Symbol*, StringHash> by_name;
  std::unordered_set<const Reference*> added_families;
  std::optional<std::map<std::pair<std::string_view, int>, const Symbol*>> extensions;
  std::string candidate;
};

Symbols::Symbols(const File& file, std::span<const Reference> references)
    : tables_(std::make_unique<Tables>()) {
  tables_->add(file, references);
}

Symbols::Symbols(const File& file) : tables_(std::make_unique<Tables>()) {
  tables_->reached = reachable_references(file);
  tables_->add(file, tables_->reached);
}

Symbols::~Symbols() = default;

const Symbol* Symbols::find_type(std::string_view scope, std::string_view name) const {
  return find(scope, name, false);
}

const Symbol* Symbols::find_extension(std::string_view scope, std::string_view name) const {
  return find(scope, name, true);
}

const Symbol* Symbols::find_extension(const Message& extended, int number) const {
  auto& extensions = tables_->extensions;
  if (!extensions) {
    tables_->add_builtins_for("confluent.Meta");
    extensions.emplace();
    for (const auto& [name, symbol] : tables_->by_name) {
      if (!symbol->extension || !symbol->extended->message) continue;
      const Symbol*& holder =
          (*extensions)[{symbol->extended->message->full_name, symbol->extension->number}];
      // Of two that claim a number, the choice must not depend on the order of a hash table.
      if (!holder || name < holder->full_name) holder = symbol;
    }
  }
  const auto found = extensions->find({extended.full_name, number});
  return found == extensions->end() ? nullptr : found->second;
}

const Symbol* Symbols::find(std::string_view scope, std::string_view name, bool extension) const {
  if (name.starts_with('.')) {
    name.remove_prefix(1);
    scope = {};
  }
  std::string& candidate = tables_->candidate;
  while (true) {
    candidate.assign(scope).append(scope.empty() ? "" : ".").append(name);
    if (!tables_->by_name.contains(candidate)) tables_->add_builtins_for(candidate);
    const auto found = tables_->by_name.find(candidate);
    if (found != tables_->by_name.end() && (found->second->extension != nullptr) == extension)
      return found->second;
    if (scope.empty()) return nullptr;
    const size_t dot = scope.rfind('.');
    scope = scope.substr(0, dot == std::string_view::npos ? 0 : dot);
  }
}

Result<std::vector<Unresolved>> link(File& file, std::span<const Reference> references) {
  Allowance unlimited;
  return link(file, references, unlimited);
}

Result<std::vector<Unresolved>> link(File& file, std::span<const Reference> references,
                                     Allowance& allowance) {
  TRY(declare(file, allowance));
  TRY(check_expansion(file, allowance));
  std::optional<Symbols> symbols;
  std::vector<Unresolved> unresolved;
  std::unordered_set<const File*> used;
  std::vector<const Reference*> used_builtins;
  for_each_type_name(file, [&](TypeName& type, std::string_view scope, bool in_map) {
    if (!symbols) symbols.emplace(file, references);
    const Symbol* symbol = symbols->find_type(scope, type.name);
    if (!symbol) return unresolved.push_back({&type, in_map});
    type.message = symbol->message;
    type.enumeration = symbol->enumeration;
    if (symbol->file == &file || !used.insert(symbol->file).second) return;
    for (const Reference& builtin : builtin_files_defining(symbol->full_name))
      if (builtin.file.get() == symbol->file) used_builtins.push_back(&builtin);
  });
  keep_needed_references(file, references, used);
  for (const Reference* builtin : used_builtins) {
    const auto same = [&](const Reference& kept) { return kept.path == builtin->path; };
    if (std::ranges::none_of(file.references, same)) file.references.push_back(*builtin);
  }
  return unresolved;
}

std::vector<Reference> reachable_references(const File& file) {
  std::vector<Reference> reached;
  std::unordered_set<std::string_view> paths;
  const auto add_references_of = [&](const File& user) {
    for (const Reference& reference : user.references)
      if (paths.insert(reference.path).second) reached.push_back(reference);
  };
  add_references_of(file);
  for (size_t i = 0; i < reached.size(); ++i) add_references_of(*reached[i].file);
  return reached;
}

}  // namespace cadastre::proto
