#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "cadastre/result.h"

namespace cadastre::cli {

// All that a registry holds, as records in the one spelling that a Cadastre server gives them.
class Snapshot {
 public:
  // Fails unless `lines` are a whole export. An error names the line.
  static Result<Snapshot> read(std::string_view lines);

  // Takes a `_schemas` record. A `guid` in a schema's value stays that schema's GUID. Fails if the
  // record is malformed or contradicts an earlier one.
  Result<void> add(const Json& key, Json value, int64_t timestamp_ms);
  void raise_highest_id(std::string_view context, int64_t id);

  size_t size() const { return records_.size(); }

  // Bodies for the import route, each with the header line. Only a record that is too large by
  // itself makes one pass `most_bytes`. A schema comes after those that it refers to.
  std::vector<std::string> chunks(size_t most_bytes) const;

  // A sentence for each thing that `copy` lacks or has otherwise.
  std::vector<std::string> missing_from(const Snapshot& copy) const;

 private:
  struct Entry {
    std::string key;
    std::string value;
    int64_t timestamp_ms = 0;
    std::vector<std::string> referenced_keys;
  };

  Result<void> read_header(const Json& header);
  const Entry* find(const std::string& key) const;
  std::vector<const Entry*> in_reference_order() const;

  std::map<std::string, int64_t> highest_ids_;
  std::vector<Entry> records_;
  std::map<std::string, size_t> index_of_key_;
  std::map<std::pair<std::string, int>, std::string> digest_of_id_;
};

}  // namespace cadastre::cli
