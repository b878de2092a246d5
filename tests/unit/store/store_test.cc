// What every store promises.

#include <atomic>
#include <random>

#include "fresh_store.h"

namespace cadastre {
namespace {

class EveryStore : public FreshStore, public testing::WithParamInterface<std::string> {
  std::string kind() const override { return GetParam(); }
};
class SharedStore : public EveryStore {};

TEST_P(EveryStore, StartsEmptyAndTakesAWriteOfNothing) {
  const auto node = start_writer();
  must(node->write({}));
  must(node->store().catch_up());
  EXPECT_EQ(node->contents(), Contents{});
  EXPECT_FALSE(node->publications().empty());
  EXPECT_TRUE(node->store().status().reachable);
}

TEST_P(EveryStore, KeepsBytesTimesAndLogsApart) {
  const std::vector<Record> records = {
      put("key", "default"),
      put("key", "system", kSystemLog),
      put("key", "lower", "team"),
      put("key", "upper", "Team"),
      put("key", "longest", std::string(63, '_')),
      put(std::string("\0'\"\\\xff", 5), std::string("\xc3\0{}\\x;--", 9)),
      put(to_hex(random_bytes(4000)), random_bytes(600'000)),
  };
  must(start_writer()->write(records));
  const auto node = start();
  EXPECT_TRUE(node->contents() == contents_of(records));
  for (const Record& record : node->history())
    EXPECT_EQ(record.timestamp_ms, records[0].timestamp_ms);
}

TEST_P(EveryStore, ReplaysInTheOrderOfTheLatestWrites) {
  {
    const auto node = start_writer();
    must(node->write({put("c", "old"), put("b", "1"), put("gone", "old")}));
    must(node->write({put("a", "2"), tombstone("gone"), put("c", "old"), put("c", "3")}));
  }
  std::string values;
  for (const Record& record : start()->history())
    if (record.value && record.value != "old") values += *record.value;
  EXPECT_EQ(values, "123");
}

TEST_P(EveryStore, AgreesWithAMapThroughRandomWritesAndRestarts) {
  std::mt19937 random(7);
  const std::string_view logs[] = {kDefaultLog, kSystemLog, "other"};
  Contents expected;
  for (int run = 0; run < 2; ++run) {
    const auto node = start_writer();
    ASSERT_EQ(node->contents(), expected);
    for (int write = 0; write < 25; ++write) {
      std::vector<Record> records(1 + random() % 6);
      for (Record& record : records) {
        const std::string key = std::to_string(random() % 8);
        const std::string_view log = logs[random() % 3];
        record = random() % 3 ? put(key, std::to_string(random()), log) : tombstone(key, log);
        fold(expected, record);
      }
      must(node->write(records));
      ASSERT_EQ(node->contents(), expected);
    }
  }
  EXPECT_EQ(start()->contents(), expected);
}

TEST_P(SharedStore, AnotherNodeHearsOfAWriteUnasked) {
  const auto writer = start_writer();
  const auto other = start("http://second");
  must(writer->write({put("a", "1", "new_registry")}));
  EXPECT_TRUE(eventually([&] { return other->contents() == writer->contents(); }));
}

TEST_P(SharedStore, CatchingUpFindsEveryAcknowledgedWriteAndNeverHalfOfOne) {
  const auto writer = start_writer();
  const auto other = start("http://second");
  for (int i = 0; i < 60; ++i) {
    const std::string key = std::to_string(i);
    must(writer->write({put(key, "a"), put(key, "b", kSystemLog), put(key, "c", "other")}));
    if (i % 2 == 0) continue;
    must(other->store().catch_up());
    ASSERT_EQ(other->contents(), writer->contents());
  }
  for (const size_t length : other->publications()) EXPECT_EQ(length % 3, 0);
}

TEST_P(SharedStore, NoWriteLandsBetweenADecisionAndItsRecords) {
  const std::unique_ptr<Node> nodes[] = {start_writer(), start("http://second")};
  std::atomic<int> acknowledged = 0;
  const auto count_up = [&](Node& node) {
    for (int i = 0; i < 30; ++i)
      acknowledged += node.store()
                          .write([&]() -> std::vector<Record> {
                            return {put(std::to_string(node.contents().size()), "taken")};
                          })
                          .ok();
  };
  {
    const std::jthread first(count_up, std::ref(*nodes[0]));
    const std::jthread second(count_up, std::ref(*nodes[1]));
  }
  EXPECT_GE(acknowledged, 30);
  EXPECT_EQ(start("http://third")->contents().size(), acknowledged);
}

TEST_P(SharedStore, AnotherNodeWritesOnceTheFirstHasStopped) {
  auto first = start_writer();
  const auto second = start("http://second");
  must(first->write({put("a", "1")}));
  first.reset();
  ASSERT_TRUE(eventually([&] { return second->store().status().writable; }));
  must(second->write({put("b", "2")}));
  EXPECT_EQ(second->contents(), contents_of({put("a", "1"), put("b", "2")}));
}

std::string name_of(const testing::TestParamInfo<std::string>& test) { return test.param; }
INSTANTIATE_TEST_SUITE_P(, EveryStore,
                         testing::Values("Sqlite", "Postgres", "Kafka", "KafkaUnfenced"), name_of);
INSTANTIATE_TEST_SUITE_P(, SharedStore, testing::Values("Postgres", "Kafka", "KafkaUnfenced"),
                         name_of);

TEST(OpenStore, SaysWhatIsWrongWithALocationAndQuotesNoPassword) {
  const std::pair<std::string, std::string_view> cases[] = {
      {"", "Give a file name"},
      {"mysql://me:hunter2@127.0.0.1/db", "\"mysql\""},
      {"postgresql://me:hunter2%zz@127.0.0.1/db", "malformed"},
      {"postgresql://me:a@hunter2@127.0.0.1/db", "%40"},
      {"postgresql://me:hunter2/a@127.0.0.1/db", "%2F"},
      {"postgres://me:hunter2@127.0.0.1/db?colour=red", "unknown option"},
      {"kafka://me:hunter2@127.0.0.1/_schemas", "Kafka properties"},
      {"kafka://127.0.0.1/_schemas?sasl.password=hunter2", "Kafka properties"},
      {"kafka:///_schemas", "kafka://HOST:PORT"},
  };
  for (const auto& [location, advice] : cases) {
    const auto refused = open_store({.location = location});
    ASSERT_TRUE(fails_with(refused, ErrorCode::kBadInput, advice)) << location;
    EXPECT_EQ(refused.error().message.find("hunter2"), std::string::npos) << location;
  }
}

}  // namespace
}  // namespace cadastre
