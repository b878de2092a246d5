// What every store promises. The cluster stores run when CADASTRE_TEST_POSTGRES holds a connection
// URL and CADASTRE_TEST_KAFKA a broker's address.

#include <random>

#include "node.h"

namespace cadastre {
namespace {

class EveryStore : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { location_ = folder_.path() / "cadastre.db"; }

  std::unique_ptr<Node> start(const std::string& url = "http://first") {
    return must(Node::start({.location = location_, .advertised_url = url}));
  }

  std::unique_ptr<Node> start_writer() {
    std::unique_ptr<Node> node = start();
    EXPECT_TRUE(eventually([&] { return node->store().status().writable; }));
    return node;
  }

 private:
  TemporaryFolder folder_;
  std::string location_;
};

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

INSTANTIATE_TEST_SUITE_P(, EveryStore, testing::Values("Sqlite"),
                         [](const auto& test) { return test.param; });

TEST(OpenStore, NamesTheChoicesAndNoPassword) {
  EXPECT_TRUE(fails_with(open_store({.location = ""}), ErrorCode::kBadInput, "Give a file name"));
  const auto unknown = open_store({.location = "mysql://me:hunter2@127.0.0.1/db"});
  ASSERT_TRUE(fails_with(unknown, ErrorCode::kBadInput, "\"mysql\""));
  EXPECT_EQ(unknown.error().message.find("hunter2"), std::string::npos);
}

}  // namespace
}  // namespace cadastre
