#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "registry/content.h"
#include "schema/schema.h"

namespace cadastre::registry {

// The body of a registration, a lookup or a compatibility check.
struct SchemaRequest {
  // A value of `version`, besides kLatest and the number that the new version must get.
  static constexpr int kAnyVersion = 0;

  std::string text;
  Attributes attributes;
  int version = kAnyVersion;
  std::optional<int> id;
  bool normalize = false;
  std::vector<TaggedEntity> tags_to_add;
  std::vector<TaggedEntity> tags_to_remove;
  bool propagate_tags = false;
};

Result<SchemaRequest> read_schema_request(const Json& body);

// The body of a request that retags a version.
struct TagRequest {
  std::optional<int> new_version;
  std::vector<TaggedEntity> tags_to_add;
  std::vector<TaggedEntity> tags_to_remove;
  Json metadata;
  Json rule_set;
  Json rules_to_merge;
  std::vector<std::string> rules_to_remove;
};

Result<TagRequest> read_tag_request(const Json& body);

}  // namespace cadastre::registry
