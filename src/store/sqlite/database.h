#pragma once

#include <sqlite3.h>

#include <string>
#include <string_view>

#include "store/engines.h"

namespace cadastre::store::sqlite {

using Statement = Owned<sqlite3_stmt, sqlite3_finalize>;

// A Cadastre file that this process alone has open. For one thread at a time.
class Database {
 public:
  // Creates the file, or checks that it is ours and of a format that we read. A file that was
  // there stays as it is, even on closing, until accept().
  static Result<Database> open(const std::string& file);
  void accept();

  const std::string& path() const { return path_; }
  Result<Statement> prepare(const char* sql);
  Result<void> execute(const char* sql);
  Result<int64_t> query_number(const char* sql);
  // Runs a statement that gives no rows, and resets it.
  Result<void> run(const Statement& statement);
  // Ends the open transaction, if the failure has not done so.
  void roll_back();
  // Moves the write-ahead log into the file and empties it, old copies of deleted rows included.
  Result<void> empty_write_ahead_log();

  // Why the last call into SQLite failed.
  Error last_error() const;
  Error damaged(std::string_view cause) const;

 private:
  Error refusal(std::string_view cause) const;
  Result<void> check_header() const;
  Result<void> create_or_check_format();

  std::string path_;
  Owned<sqlite3, sqlite3_close_v2> handle_;
};

}  // namespace cadastre::store::sqlite
