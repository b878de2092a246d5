#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "store/engines.h"
#include "store/kafka/leadership.h"

namespace cadastre::store {
namespace kafka {
namespace {

class KafkaStore final : public Store {
 public:
  KafkaStore(Cluster cluster, Topics topics)
      : cluster_(std::move(cluster)), topics_(std::move(topics)) {}

  // Checks what is there before it creates anything.
  Result<void> prepare() {
    size_limits_ = TRY(topics_.check(TRY(topics_.existing_logs())));
    // Beside a system topic it may have been deleted, which start() must have the chance to see.
    if (!size_limits_.contains(kSystemLog)) TRY(size_limit(std::string(kDefaultLog)));
    TRY(size_limit(std::string(kSystemLog)));
    return {};
  }

  Result<void> start(Replica& replica) override {
    TRY(reader_.emplace(cluster_, topics_, replica).start());
    TRY(size_limit(std::string(kDefaultLog)));
    leadership_.emplace(cluster_, *reader_);
    started_ = true;
    return {};
  }

  Result<void> write(const std::function<std::vector<Record>()>& decide) override {
    TRY(reader_->reachability().check());
    return leadership_->write([&]() -> Result<std::vector<Record>> {
      std::vector<Record> records;
      TRY(reader_->while_still([&] { records = decide(); }));
      for (const Record& record : records) TRY(make_room_for(record));
      return records;
    });
  }

  bool shared() const override { return true; }
  Result<void> catch_up() override { return reader_->catch_up(); }

  StoreStatus status() const override {
    if (!started_) return {.writable = false};
    return {.reachable = reader_->reachability().check().ok(),
            .writable = leadership_->leading(),
            .leader_url = leadership_->leader_url(),
            .lag = reader_->lag()};
  }

  std::string location() const override {
    return fmt::format("kafka://{}/{}", cluster_.layout.brokers, cluster_.layout.default_topic);
  }

 private:
  // Creates the log's topic if it has none.
  Result<int64_t> size_limit(const std::string& log) {
    if (!size_limits_.contains(log)) {
      TRY(topics_.create({log}));
      size_limits_.merge(TRY(topics_.check({log})));
    }
    return size_limits_[log];
  }

  // A record that the broker refused would cost this node the lead.
  Result<void> make_room_for(const Record& record) {
    constexpr size_t kFraming = 128;
    const auto size = static_cast<int64_t>(kFraming + record.key.size() +
                                           (record.value ? record.value->size() : 0));
    if (size <= TRY(size_limit(record.log))) return {};
    // The limit may have been raised since, as the message below asks.
    const int64_t limit = size_limits_[record.log] = TRY(topics_.check({record.log}))[record.log];
    if (size <= limit) return {};
    return Error{ErrorCode::kSchemaTooLarge,
                 fmt::format("The record takes {} bytes, and the topic {} allows {}. Raise the "
                             "topic's max.message.bytes, or split the schema with references.",
                             size, cluster_.layout.topic_of(record.log), limit)};
  }

  const Cluster cluster_;
  const Topics topics_;
  Offsets size_limits_;
  std::optional<Reader> reader_;
  std::optional<Leadership> leadership_;
  std::atomic<bool> started_ = false;
};

}  // namespace
}  // namespace kafka

Result<std::unique_ptr<Store>> open_kafka(const StoreSettings& settings) {
  kafka::Cluster cluster{TRY(kafka::Layout::parse(settings.location)), settings};
  kafka::Topics topics = TRY(kafka::Topics::connect(cluster, kafka::Isolation::kCommitted));
  auto store = std::make_unique<kafka::KafkaStore>(std::move(cluster), std::move(topics));
  TRY(store->prepare());
  return store;
}

}  // namespace cadastre::store
