#pragma once

#include <span>
#include <string>
#include <vector>

#include "store/postgres/connection.h"

// Everything that the PostgreSQL store says in SQL.
namespace cadastre::store::postgres {

// The one row of cadastre_state.
struct Head {
  int64_t last_seq = 0;
  // Tombstones up to here are gone.
  int64_t horizon = 0;
  // Changes with a restart, a failover or a restore, after which a seq may name another record.
  std::string incarnation;
};

// Records in order, and the head as of the same moment.
struct Page {
  Head head;
  std::vector<std::pair<int64_t, RecordView>> records;
  bool last = true;
  Rows storage{nullptr};
};

// Creates the tables if they are missing, and checks their format.
Result<void> prepare_tables(Connection& connection);

// Notifications carry the new last_seq.
Result<void> listen_for_writes(Connection& connection);

Result<Page> read_page(Connection& connection, int64_t after_seq);

// Begins a transaction that holds the turn to write. commit() ends it.
Result<Head> take_turn(Connection& connection);
// Numbers the records from head.last_seq + 1.
Result<void> commit(Connection& connection, const Head& head, std::span<const Record> records);

}  // namespace cadastre::store::postgres
