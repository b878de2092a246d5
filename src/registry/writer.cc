#include "registry/writer.h"

#include <spdlog/spdlog.h>

#include <chrono>

#include "base/try.h"
#include "registry/errors.h"

namespace cadastre::registry {
namespace {

constexpr size_t kMostWaiting = 4096;
constexpr size_t kLargestBatch = 256;
constexpr std::chrono::nanoseconds kQuickCommit = std::chrono::milliseconds(2);
constexpr std::chrono::nanoseconds kLongestLinger = std::chrono::milliseconds(5);
// How often a request may lose to others that change what it was compared with.
constexpr int kMostRehearsals = 64;

int64_t now_ms() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace

struct Writer::Job {
  Write write;
  int rehearsals = 0;
  Result<std::string> answer = std::string();

  // Sets the answer, and gives the changes that go with it.
  std::vector<Change> decide(const State& state, int64_t now) {
    const Catalog* catalog = state.registries().find(write.registry);
    if (!write.creates_registry && !(catalog && catalog->exists())) {
      answer = registry_not_found(write.registry);
      return {};
    }
    Draft draft(catalog ? *catalog : Catalog(), state.system_records(), write.analyzer, now);
    try {
      answer = write.decide(draft);
    } catch (const std::exception& exception) {
      spdlog::error("A write failed unexpectedly: {}", quote(exception.what()));
      answer = Error{ErrorCode::kInternal, "Internal error; nothing was changed."};
    }
    return answer && !write.analyzer.gave_up() ? draft.changes() : std::vector<Change>();
  }

  Result<void> stage(const std::vector<Change>& changes, int64_t now, State& state,
                     std::vector<Record>& records) const {
    for (const Change& change : changes) {
      // A version carries its own time, which an import keeps.
      const auto* put = std::get_if<VersionChange>(&change);
      const int64_t time = put && put->version ? put->version->timestamp_ms : now;
      TRY(state.stage(write.registry, change, time, records));
    }
    if (const Catalog* catalog = state.registries().find(write.registry))
      for (const Change& change : catalog->unrecorded_highest_ids())
        TRY(state.stage(write.registry, change, now, records));
    return {};
  }
};

Writer::Writer(Store& store, LiveState& state, WorkerPool& workers)
    : store_(store), state_(state), workers_(workers), thread_([this] { run(); }) {}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Writer::submit(Write write) { rehearse(std::make_shared<Job>(Job{std::move(write)})); }

void Writer::rehearse(const JobPtr& job) {
  job->write.analyzer.set_hurry(false);
  if (job->decide(*state_.snapshot(), now_ms()).empty())
    return job->write.done(std::move(job->answer));
  std::unique_lock lock(mutex_);
  const bool has_room = !stopping_ && waiting_.size() < kMostWaiting;
  if (has_room) waiting_.push_back(job);
  // Under the lock: after it, the job may be answered and this writer destroyed.
  if (waiting_.size() == awaited_) wake_.notify_one();
  lock.unlock();
  if (!has_room) job->write.done(overloaded());
}

void Writer::run() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    const auto end = waiting_.begin() + std::min(waiting_.size(), kLargestBatch);
    std::deque<JobPtr> batch(waiting_.begin(), end);
    waiting_.erase(waiting_.begin(), end);
    lock.unlock();
    const size_t answered = batch.size();
    const auto began = std::chrono::steady_clock::now();
    commit(std::exchange(batch, {}));
    const auto took = std::chrono::steady_clock::now() - began;
    lock.lock();

    // Busy clients write again as soon as they are answered. Without a moment for them to come
    // back, they and those who wait now take turns, which halves the rate of a slow store.
    if (took < kQuickCommit) continue;
    awaited_ = std::min(answered + waiting_.size(), kLargestBatch);
    wake_.wait_for(lock, std::min((took - kQuickCommit) / 2, kLongestLinger),
                   [this] { return stopping_ || waiting_.size() >= awaited_; });
    awaited_ = 1;
  }
}

void Writer::commit(const std::deque<JobPtr>& batch) {
  const Result<void> committed = store_.write([&] {
    const StatePtr base = state_.snapshot();
    const int64_t now = now_ms();
    State overlay = *base;
    std::vector<Record> records;
    for (const JobPtr& job : batch) {
      job->write.analyzer.set_hurry(true);
      const std::vector<Change> changes = job->decide(overlay, now);
      if (changes.empty()) continue;
      // While a copy is held, each change clones its path; a lone change fails whole anyway.
      const std::optional<State> before =
          changes.size() > 1 ? std::optional(overlay) : std::nullopt;
      const size_t records_before = records.size();
      if (Result<void> staged = job->stage(changes, now, overlay, records); !staged) {
        job->answer = std::move(staged).error();
        if (before) overlay = *before;
        records.resize(records_before);
      }
    }
    state_.expect(base, records, std::move(overlay));
    return records;
  });

  // One record that the store cannot take must not fail its neighbours.
  if (!committed && committed.error().code == ErrorCode::kSchemaTooLarge && batch.size() > 1) {
    for (const JobPtr& job : batch) commit({job});
    return;
  }
  finish(batch, committed);

  // Those who waited behind a store that is out of reach need not wait for it again.
  if (committed || committed.error().code != ErrorCode::kUnavailable) return;
  std::unique_lock lock(mutex_);
  const std::deque<JobPtr> behind = std::exchange(waiting_, {});
  lock.unlock();
  finish(behind, committed);
}

void Writer::finish(const std::deque<JobPtr>& batch, const Result<void>& committed) {
  // Dropping one of these wakes whoever sends its answer, and one wake is enough for all.
  std::vector<decltype(Write::done)> answered;
  for (const JobPtr& job : batch) {
    if (committed && job->write.analyzer.gave_up()) {
      if (++job->rehearsals <= kMostRehearsals && workers_.submit([this, job] { rehearse(job); }))
        continue;
      job->answer = overloaded();
    }
    answered.push_back(std::exchange(job->write.done, nullptr));
    answered.back()(committed ? std::move(job->answer) : committed.error());
  }
}

}  // namespace cadastre::registry
