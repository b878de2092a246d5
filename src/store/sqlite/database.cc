#include "store/sqlite/database.h"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <system_error>

#include "base/json.h"
#include "base/try.h"
#include "store/sqlite/scrub.h"

namespace cadastre::store::sqlite {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kApplicationId = "Cdst";
constexpr size_t kApplicationIdOffset = 68;

constexpr const char* kCreate = R"(
  BEGIN;
  PRAGMA application_id = 0x43647374;
  PRAGMA user_version = 1;
  CREATE TABLE records (
    seq INTEGER PRIMARY KEY,
    log TEXT NOT NULL,
    key BLOB NOT NULL,
    timestamp_ms INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    value BLOB NOT NULL,
    UNIQUE (log, key));
  COMMIT;)";

bool has_bytes(const std::string& path) {
  std::error_code error;
  return std::filesystem::file_size(path, error) > 0 && !error;
}

sqlite3_file* file_of(sqlite3* handle) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, &file);
  return file;
}

}  // namespace

Result<Database> Database::open(const std::string& file) {
  Database database;
  // An absolute path is never one of SQLite's special names, such as ":memory:".
  std::error_code ignored;
  database.path_ = std::filesystem::absolute(file, ignored).lexically_normal();
  const std::string& path = database.path_;

  const bool has_log = has_bytes(path + "-wal");
  if (has_log && !has_bytes(path))
    return database.refusal(fmt::format(
        "is missing or empty, but its latest writes are in {}. Put the file back, or remove that "
        "one to start from nothing.",
        quote(path + "-wal")));

  sqlite3* handle = nullptr;
  const int status =
      sqlite3_open_v2(path.c_str(), &handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  database.handle_.reset(handle);
  if (status != SQLITE_OK) return database.last_error();
  if (sqlite3_db_readonly(handle, "main") == 1)
    return database.refusal("is read-only. Let this user write to it and to its folder.");
  sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int{has_log}, nullptr);

  if (has_bytes(path)) TRY(database.check_header());
  // The cache is small, in KiB, because no read comes here after the start.
  TRY(database.execute(
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
      "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -512; BEGIN EXCLUSIVE; ROLLBACK;"));
  TRY(database.create_or_check_format());
  TRY(database.execute("PRAGMA journal_mode = WAL"));
  scrub_written_pages(*file_of(handle));
  return database;
}

// Looks at the bytes themselves, because any query would first recover another program's journal.
Result<void> Database::check_header() const {
  sqlite3_file* file = file_of(handle_.get());
  std::array<char, 100> bytes{};
  file->pMethods->xRead(file, bytes.data(), bytes.size(), 0);
  const std::string_view header(bytes.data(), bytes.size());
  if (!header.starts_with("SQLite format 3"))
    return refusal(
        "is not a Cadastre store, or its start is damaged. Name another file, or restore a "
        "backup.");
  if (header.substr(kApplicationIdOffset, kApplicationId.size()) != kApplicationId)
    return refusal("is another program's SQLite database. Name another file.");
  return {};
}

Result<void> Database::create_or_check_format() {
  const int64_t version = TRY(query_number("PRAGMA user_version"));
  // Made before the write-ahead log is turned on, so that the file itself has the application id.
  if (version == 0) return execute(kCreate);
  if (version == kFormatVersion) return {};
  return refusal(fmt::format(
      "has format version {}, and this Cadastre reads version {}. Run a newer Cadastre.", version,
      kFormatVersion));
}

void Database::accept() {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
}

Result<Statement> Database::prepare(const char* sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle_.get(), sql, -1, &statement, nullptr) != SQLITE_OK)
    return last_error();
  return Statement(statement);
}

Result<void> Database::execute(const char* sql) {
  if (sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) return last_error();
  return {};
}

Result<int64_t> Database::query_number(const char* sql) {
  const Statement statement = TRY(prepare(sql));
  if (sqlite3_step(statement.get()) != SQLITE_ROW) return last_error();
  return sqlite3_column_int64(statement.get(), 0);
}

Result<void> Database::run(const Statement& statement) {
  Result<void> result;
  if (sqlite3_step(statement.get()) != SQLITE_DONE) result = last_error();
  sqlite3_reset(statement.get());
  return result;
}

void Database::roll_back() {
  if (sqlite3_get_autocommit(handle_.get()) == 0) (void)execute("ROLLBACK");
}

Result<void> Database::empty_write_ahead_log() {
  return execute("PRAGMA wal_checkpoint(TRUNCATE)");
}

Error Database::last_error() const {
  const char* cause = sqlite3_errmsg(handle_.get());
  const std::string system_cause =
      std::generic_category().message(sqlite3_system_errno(handle_.get()));
  switch (sqlite3_errcode(handle_.get())) {
    case SQLITE_BUSY:
      return refusal(
          "is in use by another server or program. Stop that one, or name another file.");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return damaged(cause);
    case SQLITE_FULL:
      return refusal("cannot grow, because the disk is full. Free some space and try again.");
    case SQLITE_CANTOPEN:
      return refusal(fmt::format(
          "cannot be opened: {}. Name a file in a folder that exists and that this user may write "
          "to.",
          system_cause));
    case SQLITE_IOERR:
      return refusal(fmt::format("failed: {} ({}).", cause, system_cause));
    default:
      return refusal(fmt::format("failed: {}.", cause));
  }
}

Error Database::damaged(std::string_view cause) const {
  return refusal(fmt::format("is damaged: {}. Restore it from a backup.", cause));
}

Error Database::refusal(std::string_view cause) const {
  return {ErrorCode::kStoreFailed, fmt::format("The store {} {}", quote(path_), cause)};
}

}  // namespace cadastre::store::sqlite
