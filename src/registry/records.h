#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "cadastre/result.h"
#include "registry/change.h"
#include "store/store.h"

// Changes as the records of Confluent's `_schemas` topic, which every store and export holds.
namespace cadastre::registry {

// `value` is null for a tombstone.
Result<Change> decode_change(const Json& key, const Json* value, int64_t timestamp_ms);

// The key in the one spelling that we write; empty for a change that is never written.
std::string key_of(const Change& change, std::string_view registry);
Record encode_change(const Change& change, std::string_view registry, int64_t timestamp_ms);

struct SystemChange {
  std::string registry;
  Change change;
};

// Empty for a record of the system log that is not about a registry.
Result<std::optional<SystemChange>> decode_system_change(const Json& key, const Json* value);

// The members that the REST API and the record of an association share.
Json association_json(const Association& association);

}  // namespace cadastre::registry
