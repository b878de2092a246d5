#include <random>

#include "fresh_store.h"
#include "store/kafka/assembler.h"
#include "store/kafka/producer.h"

namespace cadastre::store::kafka {
namespace {

class Kafka : public FreshStore {
 protected:
  std::string kind() const override { return "Kafka"; }
};

TEST_F(Kafka, AFollowerNamesTheLeaderAndDoesNotWrite) {
  const auto leader = start_writer();
  const auto follower = start("http://second");
  EXPECT_FALSE(follower->store().status().writable);
  EXPECT_EQ(follower->store().status().leader_url, "http://first");
  EXPECT_TRUE(fails_with(follower->write({put("a", "1")}), ErrorCode::kMisdirected));
}

TEST_F(Kafka, TheLeaderWritesOnWhileOthersComeAndGoAtAnyStageOfJoining) {
  const auto leader = start_writer();
  for (int writes = 0; writes < 40; writes += 5) {
    const auto other = start("http://second");
    for (int i = 0; i < writes; ++i) must(leader->write({put("a", "1")}));
    EXPECT_FALSE(other->store().status().writable);
  }
}

TEST_F(Kafka, ALeaderThatWasFencedAfterDecidingCannotCommit) {
  const auto node = start_writer();
  const Result<void> late = node->store().write([&]() -> std::vector<Record> {
    must(Producer::fence_others({must(Layout::parse(settings_.location)), settings_}, {}));
    return {put("late", "1")};
  });
  EXPECT_TRUE(fails_with(late, ErrorCode::kUnavailable));
  ASSERT_TRUE(eventually([&] { return node->write({put("next", "2")}).ok(); }));
  EXPECT_EQ(start("http://second")->contents(), contents_of({put("next", "2")}));
}

TEST_F(Kafka, ARecordPastTheTopicsLimitIsRefusedAndCostsNothing) {
  const auto node = start_writer();
  EXPECT_TRUE(fails_with(node->write({put("a", "1"), put("b", std::string(1'048'588, 'x'))}),
                         ErrorCode::kSchemaTooLarge, "max.message.bytes"));
  must(node->write({put("c", std::string(1'048'588 - 129, 'x'))}));
  EXPECT_EQ(node->contents().size(), 1);
}

TEST_F(Kafka, RefusesANewerFormat) {
  start();
  const Cluster cluster{must(Layout::parse(settings_.location)), settings_};
  const auto client = must(Client::create(cluster, {.type = RD_KAFKA_PRODUCER}));
  const std::string topic = cluster.layout.topic_of(kSystemLog);
  char version = '2';
  rd_kafka_producev(client->handle(), RD_KAFKA_V_TOPIC(topic.c_str()),
                    RD_KAFKA_V_KEY(kWriteKey.data(), kWriteKey.size()),
                    RD_KAFKA_V_VALUE(&version, 1), RD_KAFKA_V_END);
  ASSERT_EQ(rd_kafka_flush(client->handle(), 30'000), RD_KAFKA_RESP_ERR_NO_ERROR);
  EXPECT_TRUE(fails_with(Node::start(settings_), ErrorCode::kStoreFailed, "format version \"2\""));
}

TEST_F(Kafka, NamesAPropertyThatItCannotUse) {
  settings_.kafka_properties = {{"sasl.jaas.config", "hunter2"}};
  const auto refused = open_store(settings_);
  ASSERT_TRUE(fails_with(refused, ErrorCode::kBadInput, "sasl.jaas.config"));
  EXPECT_EQ(refused.error().message.find("hunter2"), std::string::npos);
}

TEST(Assembler, PublishesOnlyWholeWritesInWhateverOrderTheTopicsArrive) {
  const std::string logs[] = {std::string(kSystemLog), std::string(kDefaultLog), "other"};
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::map<std::string, std::vector<Record>> topics;
    std::vector<Contents> states = {{}};
    for (int write = 0; write < 8; ++write) {
      Contents state = states.back();
      for (const std::string& log : logs) {
        const unsigned count = random() % 3;
        for (unsigned i = 0; i < count; ++i)
          fold(state, topics[log].emplace_back(
                          put(std::to_string(random() % 4), std::to_string(write), log)));
        if (count > 0 && log != kSystemLog)
          topics[logs[0]].push_back(put(std::string(kEndKeyPrefix) + log,
                                        std::to_string(topics[log].size()), kSystemLog));
      }
      topics[logs[0]].push_back(put(std::string(kWriteKey), "1", kSystemLog));
      states.push_back(state);
    }

    Node replica;
    Assembler assembler(replica, false);
    assembler.begin_publishing({});
    auto state = states.begin();
    for (int step = 0; step < 300; ++step) {
      const std::string& log = logs[random() % 3];
      const int64_t offset = assembler.position(log);
      if (offset == std::ssize(topics[log])) continue;
      assembler.add({view_of(topics[log][offset]), offset, Writer::kUnfenced});
      assembler.settle();
      state = std::find(state, states.end(), replica.contents());
      ASSERT_NE(state, states.end()) << "seed " << seed;
    }
    ASSERT_EQ(replica.contents(), states.back()) << "seed " << seed;
  }
}

TEST(Assembler, SkipsAValueThatLostRedpandasRaceUnlessToldNotTo) {
  for (const bool ignore_seq : {false, true}) {
    Node replica;
    Assembler assembler(replica, ignore_seq);
    assembler.begin_publishing({});
    assembler.add({view_of(put(R"({"seq":0})", "won")), 0});
    assembler.add({view_of(put(R"({"seq":0,"node":1})", "lost")), 1});
    assembler.add({view_of(put(R"({"subject":"seq"})", "has none")), 2});
    assembler.add({view_of(tombstone(R"({"seq":0})")), 3});
    assembler.settle();
    std::string seen;
    for (const Record& record : replica.history()) seen += record.value.value_or("erased") + ",";
    EXPECT_EQ(seen, ignore_seq ? "won,lost,has none,erased," : "won,has none,erased,");
  }
}

}  // namespace
}  // namespace cadastre::store::kafka
