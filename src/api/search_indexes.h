#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "registry/search.h"
#include "registry/state.h"

namespace cadastre::api {

// One for each registry that has been searched. Safe to call from any thread.
class SearchIndexes {
 public:
  // Forgets those of the registries that `state` no longer has. Revisions are unique in the
  // process, so an index is right for any catalog that it is given.
  std::shared_ptr<registry::SearchIndex> of(const registry::State& state, std::string_view name) {
    const std::lock_guard lock(mutex_);
    std::erase_if(indexes_, [&](const auto& index) { return !state.registry(index.first); });
    std::shared_ptr<registry::SearchIndex>& index = indexes_[std::string(name)];
    if (!index) index = std::make_shared<registry::SearchIndex>();
    return index;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<registry::SearchIndex>> indexes_;
};

}  // namespace cadastre::api
