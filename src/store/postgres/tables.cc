#include "store/postgres/tables.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/try.h"

namespace cadastre::store::postgres {
namespace {

constexpr int64_t kFormatVersion = 1;
constexpr int kPageSize = 500;
// A node that misses more records than this reads everything again.
constexpr int64_t kTombstoneLifeInRecords = 10'000;

constexpr const char* kBegin = "BEGIN ISOLATION LEVEL READ COMMITTED";

const std::string kSelectHead =
    "SELECT format_version, last_seq, horizon,"
    " extract(epoch FROM pg_postmaster_start_time()) || ' ' || tableoid AS incarnation"
    " FROM cadastre_state LIMIT 1";

Result<void> check_format(const Rows& state) {
  if (state.size() == 0)
    return Error{ErrorCode::kStoreFailed,
                 "The table cadastre_state has lost its row. Restore it from a backup."};
  if (state.number(0, 0) == kFormatVersion) return {};
  return Error{ErrorCode::kStoreFailed,
               fmt::format("The tables in PostgreSQL have format version {}, and this Cadastre "
                           "reads version {}. Run a newer Cadastre.",
                           state.number(0, 0), kFormatVersion)};
}

Result<Head> head_of(const Rows& rows) {
  TRY(check_format(rows));
  return Head{rows.number(0, 1), rows.number(0, 2), std::string(*rows.bytes(0, 3))};
}

Result<void> create_tables(Connection& connection) {
  const Query create[] = {
      {"CREATE TABLE cadastre_state (format_version integer NOT NULL,"
       " last_seq bigint NOT NULL, horizon bigint NOT NULL)"},
      {"INSERT INTO cadastre_state VALUES (1, 0, 0)"},
      {"CREATE TABLE cadastre_records (seq bigint PRIMARY KEY, log text NOT NULL,"
       " key bytea NOT NULL, value bytea, timestamp_ms bigint NOT NULL)"},
      // A key may be longer than an index entry can be.
      {"CREATE UNIQUE INDEX cadastre_records_key ON cadastre_records (log, sha256(key))"},
  };
  TRY(connection.run(create));
  return {};
}

// The server's own time limit misses a node that stalls halfway through sending its records.
Result<void> end_stalled_turn(Connection& connection) {
  TRY(connection.open());
  TRY(connection.run(
      {"SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
       " WHERE backend_xid = (SELECT xmax FROM cadastre_state LIMIT 1)"
       " AND usename = current_user AND application_name = current_setting('application_name')"
       " AND wait_event_type = 'Client' AND state_change < now() - interval '4 s'"}));
  return {};
}

// One statement may not change a row twice.
size_t rows_for_one_statement(std::span<const Record> records) {
  constexpr size_t kMostRows = 64;
  std::set<std::pair<std::string_view, std::string_view>> keys;
  for (const Record& record : records)
    if (keys.size() == kMostRows || !keys.emplace(record.log, record.key).second) break;
  return keys.size();
}

std::string insert_sql(size_t rows) {
  std::string sql = "INSERT INTO cadastre_records VALUES ";
  for (size_t last = 5; last <= 5 * rows; last += 5)
    sql += fmt::format("(${}, ${}, ${}, ${}, ${}),", last - 4, last - 3, last - 2, last - 1, last);
  sql.pop_back();
  return sql +
         " ON CONFLICT (log, sha256(key)) DO UPDATE SET seq = excluded.seq,"
         " value = excluded.value, timestamp_ms = excluded.timestamp_ms";
}

}  // namespace

Result<void> prepare_tables(Connection& connection) {
  // The lock is for nodes that start together; its number spells "Cadastre".
  const Query look[] = {
      {kBegin},
      {"SELECT pg_advisory_xact_lock(x'4361646173747265'::bigint)"},
      {"SELECT count(*), current_setting('fsync') FROM pg_class"
       " WHERE relname = 'cadastre_state' AND pg_table_is_visible(oid)"},
  };
  const Rows found = TRY(connection.run(look));
  if (found.number(0, 0) == 0) TRY(create_tables(connection));
  TRY(check_format(TRY(connection.run({"SELECT format_version FROM cadastre_state"}))));
  TRY(connection.run({"COMMIT"}));
  if (found.bytes(0, 1) == "off")
    spdlog::warn("PostgreSQL runs with fsync off, so a crash of its machine can lose schemas.");
  return {};
}

Result<void> listen_for_writes(Connection& connection) {
  TRY(connection.run({"LISTEN cadastre"}));
  return {};
}

Result<Page> read_page(Connection& connection, int64_t after_seq) {
  static const std::string kSelectPage = fmt::format(
      "SELECT * FROM ({}) head LEFT JOIN (SELECT seq, log, key, value, timestamp_ms"
      " FROM cadastre_records WHERE seq > $1 ORDER BY seq LIMIT {}) page ON true ORDER BY seq",
      kSelectHead, kPageSize);
  Page page;
  page.storage = TRY(connection.run({kSelectPage.c_str(), {number(after_seq)}}));
  const Rows& rows = page.storage;
  page.head = TRY(head_of(rows));
  page.last = rows.size() < kPageSize;
  for (int row = 0; row < rows.size() && rows.bytes(row, 4); ++row)
    page.records.emplace_back(rows.number(row, 4),
                              RecordView{*rows.bytes(row, 5), *rows.bytes(row, 6),
                                         rows.bytes(row, 7), rows.number(row, 8)});
  return page;
}

Result<Head> take_turn(Connection& connection) {
  static const std::string kLockHead = kSelectHead + " FOR UPDATE";
  const Query begin[] = {
      {kBegin},
      // The server takes the turn from a node that has stalled or gone with it. Waiting comes in
      // short rounds, so that a lock is told from a server that hangs.
      {"SELECT set_config('idle_in_transaction_session_timeout', '4s', true),"
       " set_config('tcp_user_timeout', '4s', true), set_config('lock_timeout', '2s', true),"
       " CASE current_setting('synchronous_commit')"
       " WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"},
      {kLockHead.c_str()},
  };
  constexpr int kRounds = 4;
  for (int round = 1;; ++round) {
    TRY(connection.open());
    const Result<Rows> locked = connection.run(begin);
    if (locked) return head_of(*locked);
    if (round == kRounds || !connection.lock_timed_out()) return locked.error();
    TRY(end_stalled_turn(connection));
  }
}

Result<void> commit(Connection& connection, const Head& head, std::span<const Record> records) {
  std::deque<std::string> texts;
  const auto held = [&](int64_t value) -> std::string_view {
    return texts.emplace_back(number(value));
  };
  std::vector<Query> queries;
  int64_t seq = head.last_seq;
  for (std::span<const Record> rest = records; !rest.empty();) {
    const size_t rows = rows_for_one_statement(rest);
    Query& insert = queries.emplace_back(Query{texts.emplace_back(insert_sql(rows)).c_str()});
    for (const Record& record : rest.first(rows))
      insert.parameters.insert(insert.parameters.end(), {held(++seq), record.log, record.key,
                                                         record.value, held(record.timestamp_ms)});
    rest = rest.subspan(rows);
  }

  const int64_t horizon = std::max(head.horizon, seq - kTombstoneLifeInRecords);
  if (horizon > head.horizon)
    queries.push_back(
        {"DELETE FROM cadastre_records WHERE seq > $1 AND seq <= $2 AND value IS NULL",
         {held(head.horizon), held(horizon)}});
  if (!records.empty())
    queries.push_back(
        {"UPDATE cadastre_state SET last_seq = $1, horizon = $2"
         " RETURNING pg_notify('cadastre', last_seq::text)",
         {held(seq), held(horizon)}});
  queries.push_back({records.empty() ? "ROLLBACK" : "COMMIT"});
  TRY(connection.run(queries));
  return {};
}

}  // namespace cadastre::store::postgres
