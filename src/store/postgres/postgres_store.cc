#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "base/text.h"
#include "base/try.h"
#include "store/engines.h"
#include "store/postgres/tables.h"
#include "store/reachability.h"

namespace cadastre::store {
namespace postgres {
namespace {

constexpr std::chrono::milliseconds kTick{100};
// Without a notification the listener still looks this often, which is how it notices an outage.
constexpr int kTicksBetweenLooks = 10;

Error busy() {
  return {ErrorCode::kUnavailable,
          "This node is still reading from PostgreSQL. Try again in a moment."};
}

class PostgresStore final : public Store {
 public:
  PostgresStore(const std::string& url, std::string location)
      : location_(std::move(location)), writer_(url), reader_(url), listener_(url) {}

  Result<void> prepare() {
    TRY(writer_.open());
    return prepare_tables(writer_);
  }

  Result<void> start(Replica& replica) override {
    replica_ = &replica;
    TRY(listen_and_follow());
    listening_ = std::jthread([this](const std::stop_token& stop) { keep_listening(stop); });
    return {};
  }

  Result<void> write(const std::function<std::vector<Record>()>& decide) override {
    const std::lock_guard one_write(write_mutex_);
    TRY(reachability_.check());
    const Head head = TRY(take_turn(writer_));
    std::unique_lock lock(replica_mutex_);
    if (!is_at(head)) TRY(follow(writer_));
    const std::vector<Record> records = decide();
    lock.unlock();  // Reads need not wait for the sync.
    TRY(commit(writer_, head, records));
    if (records.empty()) return {};
    lock.lock();
    if (!is_at(head)) return follow(writer_);
    for (const Record& record : records) replica_->apply(view_of(record), ++applied_);
    publish();
    return {};
  }

  bool shared() const override { return true; }

  Result<void> catch_up() override {
    const int64_t begun_before = rounds_begun_;
    TRY(reachability_.check());
    const std::unique_lock lock(replica_mutex_, kPatience);
    if (!lock) return busy();
    if (last_whole_round_ > begun_before) return {};
    TRY(reachability_.check());
    Result<void> followed = [&]() -> Result<void> {
      TRY(reader_.open());
      return follow(reader_);
    }();
    reachability_.record(followed);
    return followed;
  }

  StoreStatus status() const override {
    return {.reachable = reachability_.check().ok(),
            .lag = std::max<int64_t>(0, known_last_seq_ - applied_)};
  }

  std::string location() const override { return location_; }

 private:
  void keep_listening(const std::stop_token& stop) {
    for (int ticks = 1; !stop.stop_requested(); ++ticks) {
      if (reachability_.check()) {
        const std::optional<std::string> news = listener_.await_notification(kTick);
        const bool behind = news && parse_number<int64_t>(*news) > applied_.load();
        if (!behind && ticks % kTicksBetweenLooks != 0) continue;
      } else {
        std::this_thread::sleep_for(kTick);
      }
      reachability_.record(listen_and_follow());
    }
  }

  Result<void> listen_and_follow() {
    if (TRY(listener_.open())) TRY(listen_for_writes(listener_));
    const std::lock_guard lock(replica_mutex_);
    return follow(listener_);
  }

  // Each page has a snapshot of its own. That is enough, because a record that changes meanwhile
  // moves to a later page, and only the last page's state is published.
  Result<void> follow(Connection& connection) {
    const int64_t round = ++rounds_begun_;
    while (true) {
      const Page page = TRY(read_page(connection, applied_));
      known_last_seq_ = page.head.last_seq;
      if (!can_continue_under(page.head) && start_over(page.head)) continue;
      for (const auto& [seq, record] : page.records) {
        replica_->apply(record, seq);
        applied_ = seq;
        unpublished_ = true;
      }
      if (!page.last) continue;
      applied_ = page.head.last_seq;
      if (unpublished_) publish();
      last_whole_round_ = round;
      return {};
    }
  }

  bool can_continue_under(const Head& head) const {
    return head.incarnation == incarnation_ && head.horizon <= needs_tombstones_after_ &&
           head.last_seq >= applied_;
  }

  // Says whether the replica had records to forget.
  bool start_over(const Head& head) {
    incarnation_ = head.incarnation;
    needs_tombstones_after_ = head.last_seq;
    unpublished_ = true;
    if (applied_.exchange(0) == 0) return false;
    replica_->reset();
    return true;
  }

  bool is_at(const Head& head) const {
    return !unpublished_ && head.incarnation == incarnation_ && head.last_seq == applied_;
  }

  void publish() {
    replica_->publish();
    unpublished_ = false;
    needs_tombstones_after_ = applied_;
  }

  const std::string location_;
  Reachability reachability_;

  std::mutex write_mutex_;
  Connection writer_;

  // Guards the replica, `reader_` and what follows; the atomics may be read without it.
  std::timed_mutex replica_mutex_;
  Replica* replica_ = nullptr;
  Connection reader_;
  std::string incarnation_;
  std::atomic<int64_t> applied_ = 0;
  std::atomic<int64_t> known_last_seq_ = 0;
  int64_t needs_tombstones_after_ = 0;
  bool unpublished_ = false;
  // One round of follow() serves all who called catch_up() before it began.
  std::atomic<int64_t> rounds_begun_ = 0;
  int64_t last_whole_round_ = 0;

  Connection listener_;
  std::jthread listening_;
};

}  // namespace
}  // namespace postgres

Result<std::unique_ptr<Store>> open_postgres(const StoreSettings& settings) {
  auto store = std::make_unique<postgres::PostgresStore>(
      settings.location, TRY(postgres::public_location(settings.location)));
  TRY(store->prepare());
  return store;
}

}  // namespace cadastre::store
