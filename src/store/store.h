#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cadastre/result.h"

namespace cadastre {

// A store holds compacted logs by name. A registry's log has the registry's name (letters, digits
// and '_', at most 63); a log exists once it has a record.
inline constexpr std::string_view kDefaultLog = "default";
inline constexpr std::string_view kSystemLog = ".system";

// The latest value of a key wins, and a record without a value, a tombstone, erases the key.
template <typename String>
struct BasicRecord {
  String log;
  String key;
  std::optional<String> value;
  int64_t timestamp_ms = 0;
  bool operator==(const BasicRecord&) const = default;
};
using Record = BasicRecord<std::string>;
using RecordView = BasicRecord<std::string_view>;

inline RecordView view_of(const Record& record) {
  return {record.log, record.key, record.value, record.timestamp_ms};
}

inline Record copy_of(const RecordView& record) {
  return {std::string(record.log), std::string(record.key),
          std::optional<std::string>(record.value), record.timestamp_ms};
}

// What the logs are folded into. The store makes one call at a time, from any thread.
class Replica {
 public:
  virtual ~Replica() = default;
  // Each log's records come in order. `offset` is the record's place in the store, for reports.
  virtual void apply(const RecordView& record, int64_t offset) = 0;
  // What has been applied ends at the end of a write, so readers may see it.
  virtual void publish() = 0;
  // Start from nothing, because every record follows again. Readers keep what was last published.
  virtual void reset() = 0;
};

struct StoreStatus {
  bool reachable = true;
  // Whether write() can be called on this node. If not, `leader_url` names the node where it can,
  // or is empty during a takeover.
  bool writable = true;
  std::string leader_url;
  // Records known to be in the store and not yet applied.
  int64_t lag = 0;
};

// The ordered, durable history of a server's registries. Safe to call from any thread.
class Store {
 public:
  virtual ~Store() = default;

  // Gives `replica` every record so far and publishes; later records follow until the store is
  // destroyed. Called once, first.
  virtual Result<void> start(Replica& replica) = 0;

  // Takes the turn to write, brings the replica up to date, and calls `decide` once; no other
  // record can land between that call and its records. Appends all of them or none, and returns
  // once they would survive a crash and the replica has published them. One call at a time.
  // After an error they may still land, and then reach the replica like any others. Errors:
  // kUnavailable, kSchemaTooLarge, kStoreFailed, and kMisdirected when another node leads, after
  // which they never land.
  virtual Result<void> write(const std::function<std::vector<Record>()>& decide) = 0;

  // Whether other nodes write here too. If not, the replica is always up to date.
  virtual bool shared() const = 0;

  // Returns once the replica has published every write that was acknowledged, on any node, before
  // this call; or within a few seconds with kUnavailable. It may overlap write().
  virtual Result<void> catch_up() = 0;

  // Does not block.
  virtual StoreStatus status() const = 0;

  // Where the data is, for people. It holds no password.
  virtual std::string location() const = 0;
};

}  // namespace cadastre
