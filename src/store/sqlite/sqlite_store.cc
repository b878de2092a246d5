#include <fmt/core.h>
#include <libdeflate.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <mutex>

#include "base/try.h"
#include "store/engines.h"
#include "store/sqlite/database.h"

namespace cadastre::store {
namespace sqlite {
namespace {

// SQLite notices damage to its own structure, but not to what a row holds.
int64_t checksum_of(const RecordView& record) {
  auto crc = static_cast<uint32_t>(record.timestamp_ms);
  for (const std::string_view part : {record.log, record.key, *record.value})
    if (!part.empty()) crc = libdeflate_crc32(crc, part.data(), part.size());
  return crc;
}

std::string_view bytes_of(sqlite3_stmt* row, int column) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(row, column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(row, column))};
}

void bind_key(sqlite3_stmt* statement, const Record& record) {
  sqlite3_bind_text64(statement, 1, record.log.data(), record.log.size(), SQLITE_STATIC,
                      SQLITE_UTF8);
  sqlite3_bind_blob64(statement, 2, record.key.data(), record.key.size(), SQLITE_STATIC);
}

class SqliteStore final : public Store {
 public:
  explicit SqliteStore(Database database) : database_(std::move(database)) {}

  Result<void> start(Replica& replica) override {
    const std::lock_guard lock(mutex_);
    replica_ = &replica;
    TRY(replay());
    put_ =
        TRY(database_.prepare("REPLACE INTO records (log, key, seq, timestamp_ms, checksum, value) "
                              "VALUES (?, ?, ?, ?, ?, ?)"));
    erase_ = TRY(database_.prepare("DELETE FROM records WHERE log = ? AND key = ?"));
    database_.accept();
    purge();  // The last run may have ended between a delete and its purge.
    replica.publish();
    return {};
  }

  Result<void> write(const std::function<std::vector<Record>()>& decide) override {
    const std::lock_guard lock(mutex_);
    const std::vector<Record> records = decide();
    if (records.empty()) return {};
    if (Result<void> committed = commit(records); !committed) {
      database_.roll_back();
      return committed;
    }
    for (const Record& record : records) replica_->apply(view_of(record), ++last_seq_);
    replica_->publish();
    if (purge_owed_ || std::ranges::any_of(records, [](const Record& r) { return !r.value; }))
      purge();
    return {};
  }

  bool shared() const override { return false; }
  Result<void> catch_up() override { return {}; }
  StoreStatus status() const override { return {}; }
  std::string location() const override { return database_.path(); }

 private:
  Result<void> replay() {
    const Statement scan = TRY(database_.prepare(
        "SELECT seq, log, key, timestamp_ms, checksum, value FROM records ORDER BY seq"));
    sqlite3_stmt* row = scan.get();
    int64_t rows = 0;
    int status = SQLITE_OK;
    for (; (status = sqlite3_step(row)) == SQLITE_ROW; ++rows) {
      last_seq_ = sqlite3_column_int64(row, 0);
      const RecordView record{bytes_of(row, 1), bytes_of(row, 2), bytes_of(row, 5),
                              sqlite3_column_int64(row, 3)};
      if (checksum_of(record) != sqlite3_column_int64(row, 4))
        return database_.damaged(fmt::format("record {} does not match its checksum", last_seq_));
      replica_->apply(record, last_seq_);
    }
    if (status != SQLITE_DONE) return database_.last_error();
    // SQLite counts along the index, so this visits the pages that the scan did not.
    const int64_t indexed = TRY(database_.query_number("SELECT count(*) FROM records"));
    if (indexed != rows)
      return database_.damaged(fmt::format("it has {} records, and its index {}", rows, indexed));
    return {};
  }

  Result<void> commit(const std::vector<Record>& records) {
    TRY(database_.execute("BEGIN"));
    int64_t seq = last_seq_;
    for (const Record& record : records) {
      ++seq;
      TRY(record.value ? put(record, seq) : erase(record));
    }
    return database_.execute("COMMIT");
  }

  Result<void> put(const Record& record, int64_t seq) {
    bind_key(put_.get(), record);
    sqlite3_bind_int64(put_.get(), 3, seq);
    sqlite3_bind_int64(put_.get(), 4, record.timestamp_ms);
    sqlite3_bind_int64(put_.get(), 5, checksum_of(view_of(record)));
    sqlite3_bind_blob64(put_.get(), 6, record.value->data(), record.value->size(), SQLITE_STATIC);
    return database_.run(put_);
  }

  Result<void> erase(const Record& record) {
    bind_key(erase_.get(), record);
    return database_.run(erase_);
  }

  // The delete itself is durable by now, so a failure here only puts the purge off.
  void purge() {
    const Result<void> purged = database_.empty_write_ahead_log();
    purge_owed_ = !purged;
    if (!purged) spdlog::warn("Deleted text stays on disk for now. {}", purged.error().message);
  }

  std::mutex mutex_;
  Database database_;
  Statement put_;
  Statement erase_;
  Replica* replica_ = nullptr;
  int64_t last_seq_ = 0;
  bool purge_owed_ = false;
};

}  // namespace
}  // namespace sqlite

Result<std::unique_ptr<Store>> open_sqlite(const StoreSettings& settings) {
  sqlite::Database database = TRY(sqlite::Database::open(settings.location));
  return std::make_unique<sqlite::SqliteStore>(std::move(database));
}

}  // namespace cadastre::store
