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

// All that can be told from a record alone.
struct DecodedRecord {
  struct Id {
    std::string context;
    int id = 0;
  };

  // The one that the change is about.
  std::string registry;
  Result<Change> change = Change();
  // Only where the record's key is spelled otherwise.
  std::string our_key;
  // Of a version that cannot be used. Messages may carry it, so it stays taken.
  std::optional<Id> claimed_id;
};

DecodedRecord decode_record(const Record& record);

inline bool is_tombstone(const Record& record) { return !record.value || record.value->empty(); }

// The members that the REST API and the record of an association share.
Json association_json(const Association& association);

}  // namespace cadastre::registry
