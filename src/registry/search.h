#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "registry/catalog.h"
#include "registry/queries.h"
#include "registry/settings.h"
#include "schema/schema.h"

// Finding subjects by their names, and by what their latest versions define.
namespace cadastre::registry {

struct SearchQuery {
  static constexpr size_t kMostWords = 8;

  // In lower case. A subject must have them all; without any, every subject is found.
  std::vector<std::string> words;
  std::optional<std::string> context;
  bool deleted_too = false;
  size_t offset = 0;
  size_t limit = 0;

  static Result<SearchQuery> of(std::string_view text);
  // How many of the words the part has.
  size_t words_in(const OutlineEntry& part) const;
};

struct SearchResults {
  // The latest version of each subject on the page: first those found by name alone.
  std::vector<VersionPtr> versions;
  size_t total = 0;
  // Subjects that were searched by name only, because the index has not reached them yet.
  size_t pending = 0;
};

// The schema's outline, then the paths that the version's metadata gives tags to.
std::vector<OutlineEntry> searchable_parts(const Schema& schema, const Content& content);

// The search index of one registry. It costs nothing until a search with words needs it. Each
// such search brings it up to date, but parses for a moment only, so that none holds a thread for
// long. Safe to call from any thread.
class SearchIndex {
 public:
  SearchIndex();
  ~SearchIndex();

  SearchResults search(const Catalog& catalog, const RegistrySettings& settings,
                       const SearchQuery& query, const MayRead& may_read);

 private:
  struct Tables;
  std::unique_ptr<Tables> tables_;
};

}  // namespace cadastre::registry
