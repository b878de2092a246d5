#pragma once

#include <string>

#include "base/json.h"
#include "cadastre/client.h"

namespace cadastre::cli {

// GET requests to a registry of any make and age. An error names the path. Safe to call from any
// thread.
class SourceApi {
 public:
  explicit SourceApi(const Client& client) : client_(client) {}

  Result<Json> get(const std::string& path) const;
  // Null for what the source does not have.
  Result<Json> get_if_there(const std::string& path) const;
  // The items of every page; none if the source lacks the list. `path` ends in '?' or '&'.
  Result<Json::Array> list(const std::string& path) const;

 private:
  const Client& client_;
};

}  // namespace cadastre::cli
