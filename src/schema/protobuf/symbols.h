#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "cadastre/result.h"
#include "schema/allowance.h"
#include "schema/protobuf/model.h"

namespace cadastre::proto {

// Every name that a file can use, imported or not: its own, then those of `references` in order,
// then the built-in ones. The file and the references must outlive it. For one thread.
class Symbols {
 public:
  Symbols(const File& file, std::span<const Reference> references);
  // Sees what a linked file reaches.
  explicit Symbols(const File& file);
  ~Symbols();

  // `name` as written inside `scope`. Null if nothing has that name.
  const Symbol* find_type(std::string_view scope, std::string_view name) const;
  const Symbol* find_extension(std::string_view scope, std::string_view name) const;
  const Symbol* find_extension(const Message& extended, int number) const;

 private:
  const Symbol* find(std::string_view scope, std::string_view name, bool extension) const;

  struct Tables;
  std::unique_ptr<Tables> tables_;
};

// A type name that link() found nothing for.
struct Unresolved {
  const TypeName* type = nullptr;
  bool in_map = false;
};

// Sets the linked members of `file`, and returns the names that stay unresolved.
Result<std::vector<Unresolved>> link(File& file, std::span<const Reference> references,
                                     Allowance& allowance);
// The same for a file that has been accepted before, whatever its size.
Result<std::vector<Unresolved>> link(File& file, std::span<const Reference> references);

// The references of a linked file and theirs in turn, nearest first, each path once.
std::vector<Reference> reachable_references(const File& file);

}  // namespace cadastre::proto
