#include "registry/live_state.h"

#include <fmt/core.h>

#include "expect_result.h"

namespace cadastre::registry {
namespace {

Record version_record(std::string_view subject, int number, int id) {
  return {"default",
          fmt::format(R"({{"keytype":"SCHEMA","subject":"{}","version":{},"magic":1}})", subject,
                      number),
          fmt::format(R"({{"id":{0},"schema":"{1:>500}{0}"}})", id, "")};
}

void give(LiveState& live, const std::vector<Record>& records) {
  for (const Record& record : records) live.apply(view_of(record), 0);
}

// Of version 1; 0 if there is none.
int published_id(const LiveState& live, std::string_view subject) {
  const VersionPtr version = must(live.snapshot()->registry("default"))->version(subject, 1, true);
  return version ? version->id : 0;
}

// Each record replaces one of those shortly before it, over many chunks.
std::vector<Record> long_run(int count) {
  std::vector<Record> records;
  for (int id = 1; id <= count; ++id)
    records.push_back(version_record(std::to_string(id % 1000), 1, id));
  return records;
}

TEST(LiveState, FoldsALongRunInOrder) {
  LiveState live;
  give(live, long_run(5000));
  EXPECT_EQ(published_id(live, "1"), 0);
  live.publish();
  for (int id = 4001; id <= 5000; ++id)
    ASSERT_EQ(published_id(live, std::to_string(id % 1000)), id);
}

TEST(LiveState, ForgetsWhatIsBeingDecodedAtAReset) {
  LiveState live;
  give(live, long_run(5000));
  live.reset();
  give(live, {version_record("s", 1, 7)});
  live.publish();
  EXPECT_EQ(must(live.snapshot()->registry("default"))->version_count(), 1U);
}

// The expected state has the subject "staged", which no record makes, so it shows if it was taken.
class Expectation : public testing::Test {
 protected:
  Expectation() {
    give(live, {version_record("old", 1, 1)});
    live.publish();
    State after = *live.snapshot();
    const Record staged = version_record("staged", 1, 9);
    must(after.apply(staged, decode_record(staged)));
    live.expect(live.snapshot(), records, after);
  }

  bool taken() {
    give(live, records);
    live.publish();
    return published_id(live, "staged") != 0;
  }

  LiveState live;
  const std::vector<Record> records{version_record("new", 1, 2)};
};

TEST_F(Expectation, IsTakenForItsOwnRecords) { EXPECT_TRUE(taken()); }

TEST_F(Expectation, IsVoidAfterAnotherNodesRecord) {
  give(live, {version_record("other", 1, 3)});
  EXPECT_FALSE(taken());
  EXPECT_EQ(published_id(live, "other"), 3);
  EXPECT_EQ(published_id(live, "new"), 2);
}

TEST_F(Expectation, IsVoidAfterAnotherPublication) {
  live.publish();
  EXPECT_FALSE(taken());
}

TEST_F(Expectation, IsVoidAfterAReset) {
  live.reset();
  EXPECT_FALSE(taken());
  EXPECT_EQ(published_id(live, "old"), 0);
}

}  // namespace
}  // namespace cadastre::registry
