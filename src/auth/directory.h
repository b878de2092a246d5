#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "auth/caller.h"
#include "base/json.h"
#include "base/persistent_map.h"
#include "cadastre/result.h"

// API keys and grants, as records of the system log.
namespace cadastre::auth {

using SystemRecords = PersistentMap<std::string, std::string>;

// An empty value is a tombstone.
struct SystemRecord {
  std::string key;
  std::optional<std::string> value;
};

// Lets whoever knows its secret act as "user:NAME".
struct Key {
  std::string id;  // The user name of HTTP Basic.
  std::string user;
  std::vector<std::string> groups;
  int64_t created_ms = 0;
  std::string hash;

  // Without the hash.
  Json json() const;
  SystemRecord record() const;
  SystemRecord tombstone() const { return {record().key, std::nullopt}; }
};

// Reads `id`, `user` and `groups` of a request. `id` may be absent.
Result<Key> read_key(const Json& object);

// "user:NAME", "group:NAME", "oidc:SUBJECT" or "cert:SUBJECT".
Result<void> validate_grantee(std::string_view grantee);

// A pattern that is left out means all.
Result<Grant> read_grant(const Json& object);
Json grant_json(const Grant& grant);
SystemRecord grant_record(const Grant& grant, bool exists);

// Written with the first key and never erased, so that revoking every key does not open the server.
SystemRecord lock_record();

// A view of one snapshot of the records, which must outlive it.
class Directory {
 public:
  explicit Directory(const SystemRecords& records) : records_(records) {}

  bool locked() const;
  std::optional<Key> key(std::string_view id) const;
  std::vector<Key> keys() const;
  // An empty grantee means all.
  std::vector<Grant> grants(std::string_view grantee = {}) const;
  bool has(const Grant& grant) const;

 private:
  const SystemRecords& records_;
};

}  // namespace cadastre::auth
