#pragma once

#include <libpq-fe.h>

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/engines.h"

namespace cadastre::store::postgres {

// How long the server may stay silent before it counts as out of reach.
inline constexpr std::chrono::milliseconds kPatience{3000};

// `url` without its password and options, or an error that quotes none of it.
Result<std::string> public_location(const std::string& url);

// A statement. Parameters travel in binary form: text and bytea as they are, bigint by number().
struct Query {
  const char* sql = nullptr;
  std::vector<std::optional<std::string_view>> parameters;
};
std::string number(int64_t value);

class Rows {
 public:
  explicit Rows(PGresult* result) : result_(result) {}
  int size() const { return PQntuples(result_.get()); }
  std::optional<std::string_view> bytes(int row, int column) const;
  // Of any integer type.
  int64_t number(int row, int column) const;

 private:
  Owned<PGresult, PQclear> result_;
};

// A session that never waits without a limit. For one thread at a time.
class Connection {
 public:
  explicit Connection(std::string url) : url_(std::move(url)) {}

  // Connects, unless the session is still alive. Says whether the session is a new one.
  Result<bool> open();

  // Sends the queries in one round trip and gives the rows of the last. After an error the session
  // is closed, which ends its transaction.
  Result<Rows> run(std::span<const Query> queries);
  Result<Rows> run(const Query& query) { return run(std::span(&query, 1)); }
  // Whether the last error was `lock_timeout` running out.
  bool lock_timed_out() const { return lock_timed_out_; }

  // The payload of the newest notification, if one comes in time.
  std::optional<std::string> await_notification(std::chrono::milliseconds time);

 private:
  Result<Rows> exchange(std::span<const Query> queries);
  bool send(const Query& query);
  Result<void> await_result();
  Error error_of(const PGresult* result);
  Error lost() const;

  const std::string url_;
  Owned<PGconn, PQfinish> session_;
  bool lock_timed_out_ = false;
};

}  // namespace cadastre::store::postgres
