#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/persistent_map.h"
#include "registry/catalog.h"
#include "registry/records.h"
#include "store/store.h"

namespace cadastre::registry {

using SystemRecords = PersistentMap<std::string, std::string>;

// All that a server's logs say. A copy costs next to nothing and is independent.
class State {
 public:
  using Registries = PersistentMap<std::string, Catalog>;

  State();

  // A record that cannot be used changes nothing, except that its id is never issued.
  Result<void> apply(const Record& record, const DecodedRecord& decoded);

  // Call at the end of a run of records. Compaction can put a version ahead of the record that
  // frees its id, so those that clashed in the run get one more try.
  void settle();

  // Applies a change, and appends the records that make it durable.
  Result<void> stage(const std::string& registry, const Change& change, int64_t now_ms,
                     std::vector<Record>& records);

  // Deleted ones included.
  const Registries& registries() const { return registries_; }
  Result<const Catalog*> registry(std::string_view name) const;

  // The records of the system log that are not about registries, by key; and a number that changes
  // whenever they do.
  const SystemRecords& system_records() const { return system_records_; }
  uint64_t system_revision() const { return system_revision_; }

  size_t skipped_records() const { return skipped_records_; }
  size_t versions_with_encrypted_metadata() const { return encrypted_versions_; }
  size_t versions_with_field_encryption() const { return encrypting_versions_; }

 private:
  // A version that was skipped because its id stands for another schema.
  struct Clash {
    Record record;
    VersionPtr version;
    bool settled = false;
  };

  // After tombstones for the other spellings of its key.
  void append_record(Record record, std::vector<Record>& records);
  void keep_clashes_behind(const std::string& registry, const VersionChange& change, int64_t now_ms,
                           std::vector<Record>& records);
  Result<void> apply_change(const std::string& registry, const Change& change);
  void count_encryption(const Content& content);

  Registries registries_;
  SystemRecords system_records_;
  uint64_t system_revision_ = 0;
  // Other writers spell some keys differently, and compaction compares bytes. By log, our spelling
  // and theirs.
  PersistentMap<std::tuple<std::string, std::string, std::string>, bool> spellings_;
  // By log, subject and number.
  PersistentMap<std::tuple<std::string, std::string, int>, Clash> clashes_;
  size_t skipped_records_ = 0;
  size_t encrypted_versions_ = 0;
  size_t encrypting_versions_ = 0;
};

using StatePtr = std::shared_ptr<const State>;

}  // namespace cadastre::registry
