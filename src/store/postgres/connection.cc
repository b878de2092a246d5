#include "store/postgres/connection.h"

#include <endian.h>
#include <fmt/core.h>
#include <poll.h>

#include <map>

#include "base/text.h"
#include "base/try.h"

namespace cadastre::store::postgres {
namespace {

Error out_of_reach(std::string_view cause) {
  return {ErrorCode::kUnavailable,
          fmt::format("PostgreSQL is out of reach: {}", trim(cause.substr(0, cause.find('\n'))))};
}

bool await_socket(const PGconn* session, short events, std::chrono::milliseconds time) {
  pollfd socket{PQsocket(session), events};
  return poll(&socket, 1, static_cast<int>(time.count())) != 0;
}

}  // namespace

Result<std::string> public_location(const std::string& url) {
  const Owned<PQconninfoOption, PQconninfoFree> options(PQconninfoParse(url.c_str(), nullptr));
  std::map<std::string_view, std::string> parts;
  for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option)
    if (option->val) parts[option->keyword] = option->val;
  const std::string place = fmt::format(
      "{}{}{}/{}", parts["host"], parts["port"].empty() ? "" : ":", parts["port"], parts["dbname"]);
  // An '@' here means that the rest of an unescaped password was taken for the place.
  if (!options || place.find('@') != std::string::npos)
    return Error{ErrorCode::kBadInput,
                 "The PostgreSQL URL is malformed or has an unknown option. Write it as "
                 "postgresql://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, with any @, / or % "
                 "in the password as %40, %2F or %25."};
  return fmt::format("postgresql://{}{}{}", parts["user"], parts["user"].empty() ? "" : "@", place);
}

std::string number(int64_t value) {
  const uint64_t big_endian = htobe64(static_cast<uint64_t>(value));
  return {reinterpret_cast<const char*>(&big_endian), sizeof big_endian};
}

std::optional<std::string_view> Rows::bytes(int row, int column) const {
  if (PQgetisnull(result_.get(), row, column)) return std::nullopt;
  return std::string_view(PQgetvalue(result_.get(), row, column),
                          PQgetlength(result_.get(), row, column));
}

int64_t Rows::number(int row, int column) const {
  uint64_t value = 0;
  for (const char byte : bytes(row, column).value_or(""))
    value = value << 8 | static_cast<unsigned char>(byte);
  return static_cast<int64_t>(value);
}

Result<bool> Connection::open() {
  lock_timed_out_ = false;
  // A server that ended an idle session has left a farewell to read, and then the end of the
  // stream.
  if (session_ && PQconsumeInput(session_.get()) && PQconsumeInput(session_.get())) return false;

  // The URL comes last, so that its options win.
  const char* const names[] = {"connect_timeout", "target_session_attrs",
                               "fallback_application_name", "dbname", nullptr};
  const char* const values[] = {"3", "read-write", "cadastre", url_.c_str(), nullptr};
  session_.reset(PQconnectdbParams(names, values, /*expand_dbname=*/1));
  if (PQstatus(session_.get()) != CONNECTION_OK || PQsetnonblocking(session_.get(), 1) != 0 ||
      !PQenterPipelineMode(session_.get())) {
    Error error = lost();
    session_.reset();
    return error;
  }
  PQsetNoticeProcessor(
      session_.get(), [](void*, const char*) {}, nullptr);
  return true;
}

Result<Rows> Connection::run(std::span<const Query> queries) {
  Result<Rows> rows = exchange(queries);
  if (!rows) session_.reset();
  return rows;
}

Result<Rows> Connection::exchange(std::span<const Query> queries) {
  for (const Query& query : queries)
    if (!send(query)) return lost();
  if (!PQpipelineSync(session_.get())) return lost();

  Rows last(nullptr);
  while (true) {
    TRY(await_result());
    PGresult* result = PQgetResult(session_.get());
    if (!result && PQstatus(session_.get()) != CONNECTION_OK) return lost();
    if (!result) continue;  // The end of one query's results.
    Rows rows(result);
    const ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_PIPELINE_SYNC) return last;
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) return error_of(result);
    last = std::move(rows);
  }
}

bool Connection::send(const Query& query) {
  constexpr int kBinary = 1;
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const auto& parameter : query.parameters) {
    values.push_back(parameter ? parameter->data() : nullptr);
    lengths.push_back(parameter ? static_cast<int>(parameter->size()) : 0);
  }
  const std::vector<int> formats(values.size(), kBinary);
  return PQsendQueryParams(session_.get(), query.sql, static_cast<int>(values.size()), nullptr,
                           values.data(), lengths.data(), formats.data(), kBinary) == 1;
}

Result<void> Connection::await_result() {
  while (PQisBusy(session_.get())) {
    const int unsent = PQflush(session_.get());
    if (unsent < 0) return lost();
    if (!PQisBusy(session_.get())) break;  // Flushing reads too.
    if (!await_socket(session_.get(), unsent ? POLLIN | POLLOUT : POLLIN, kPatience))
      return out_of_reach(fmt::format("no answer came in {} ms", kPatience.count()));
    if (!PQconsumeInput(session_.get())) return lost();
  }
  return {};
}

std::optional<std::string> Connection::await_notification(std::chrono::milliseconds time) {
  std::optional<std::string> payload;
  const auto take_notifications = [&] {
    while (const Owned<PGnotify, PQfreemem> notification{PQnotifies(session_.get())})
      payload = notification->extra;
  };
  take_notifications();
  if (payload || !await_socket(session_.get(), POLLIN, time)) return payload;
  if (!PQconsumeInput(session_.get())) session_.reset();
  take_notifications();
  return payload;
}

Error Connection::error_of(const PGresult* result) {
  const char* code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  if (!code) return lost();
  const std::string_view state = code;
  const char* cause = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  lock_timed_out_ = state == "55P03";
  // The classes for connections, transaction states such as read-only, and shutdowns.
  if (lock_timed_out_ || state.starts_with("08") || state.starts_with("25") ||
      state.starts_with("57"))
    return out_of_reach(cause);
  return {ErrorCode::kStoreFailed, fmt::format("PostgreSQL refused: {} ({})", cause, state)};
}

Error Connection::lost() const { return out_of_reach(PQerrorMessage(session_.get())); }

}  // namespace cadastre::store::postgres
