#include "fresh_store.h"

namespace cadastre {
namespace {

class Postgres : public FreshStore {
 protected:
  std::string kind() const override { return "Postgres"; }
};

TEST_F(Postgres, RefusesANewerFormatAndAnotherProgramsTable) {
  start();
  sql("UPDATE cadastre_state SET format_version = 2");
  EXPECT_TRUE(fails_with(open_store(settings_), ErrorCode::kStoreFailed, "format version 2"));
  sql("DROP TABLE cadastre_state");
  EXPECT_TRUE(fails_with(open_store(settings_), ErrorCode::kStoreFailed, "already exists"));
  EXPECT_EQ(sql("SELECT to_regclass('cadastre_state')").bytes(0, 0), std::nullopt);
}

TEST_F(Postgres, NamesItsPlaceWithoutThePassword) {
  settings_.location += "&password=hunter2";
  const std::string location = start()->store().location();
  EXPECT_TRUE(location.starts_with("postgresql://"));
  EXPECT_EQ(location.find("hunter2"), std::string::npos);
}

TEST_F(Postgres, CommitsSynchronouslyWhateverTheDefault) {
  settings_.location += "%20-csynchronous_commit%3Doff";
  const auto node = start();
  sql("ALTER TABLE cadastre_records ADD setting text"
      " DEFAULT current_setting('synchronous_commit')");
  must(node->write({put("a", "1")}));
  EXPECT_EQ(sql("SELECT setting FROM cadastre_records").bytes(0, 0), "on");
}

TEST_F(Postgres, AFailedWriteLandsNothingAndTheNextWorks) {
  const auto node = start();
  sql("ALTER TABLE cadastre_records ADD CHECK (key <> 'bad')");
  EXPECT_TRUE(fails_with(node->write({put("a", "1"), put("bad", "2")}), ErrorCode::kStoreFailed));
  must(node->write({put("b", "3")}));
  EXPECT_EQ(start()->contents(), contents_of({put("b", "3")}));
}

TEST_F(Postgres, ANodeThatStallsInItsTurnLosesItAndCannotCommit) {
  const auto stalled = start();
  const auto other = start();
  const Result<void> late = stalled->store().write([&]() -> std::vector<Record> {
    EXPECT_TRUE(other->write({put("key", "in time")}).ok());
    return {put("key", "late")};
  });
  EXPECT_TRUE(fails_with(late, ErrorCode::kUnavailable));
  must(stalled->store().catch_up());
  EXPECT_EQ(stalled->contents(), contents_of({put("key", "in time")}));
}

TEST_F(Postgres, ANodeThatStallsWhileSendingLosesItsTurnToo) {
  const auto node = start();
  const Owned<PGconn, PQfinish> stalled(
      PQconnectdb((settings_.location + "&application_name=cadastre").c_str()));
  PQclear(PQexec(stalled.get(), "BEGIN; SELECT FROM cadastre_state FOR UPDATE"));
  PQenterPipelineMode(stalled.get());
  PQsendQueryParams(stalled.get(), "SELECT", 0, nullptr, nullptr, nullptr, nullptr, 0);
  ASSERT_EQ(PQflush(stalled.get()), 0);
  ASSERT_EQ(PQtransactionStatus(stalled.get()), PQTRANS_ACTIVE);
  must(node->write({put("a", "1")}));
}

TEST_F(Postgres, ANodeBehindTheHorizonReadsEverythingAgain) {
  const auto writer = start();
  must(writer->write({put("erased", "1"), put("kept", "2")}));
  const auto behind = start();
  // One write, so that no node can see the tombstone before it is dropped.
  std::vector<Record> records = {tombstone("erased")};
  for (int i = 0; i < 10'000; ++i) records.push_back(put(std::to_string(i % 1200), "3"));
  must(writer->write(records));
  EXPECT_EQ(sql("SELECT count(*) FROM cadastre_records").number(0, 0), 1201);
  must(behind->store().catch_up());
  EXPECT_TRUE(behind->contents() == writer->contents());
}

TEST_F(Postgres, ARunningNodeFollowsARestore) {
  const auto node = start();
  must(node->write({put("before", "1")}));
  sql("DO $$ BEGIN CREATE TABLE restored AS TABLE cadastre_state; DROP TABLE cadastre_state;"
      " ALTER TABLE restored RENAME TO cadastre_state;"
      " UPDATE cadastre_records SET key = 'restored'; END $$");
  must(node->store().catch_up());
  EXPECT_EQ(node->contents(), contents_of({put("restored", "1")}));
}

}  // namespace
}  // namespace cadastre
