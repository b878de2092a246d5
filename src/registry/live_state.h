#pragma once

#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/worker_pool.h"
#include "registry/records.h"
#include "registry/state.h"
#include "store/store.h"

namespace cadastre::registry {

// Folds a store's records into a State, and hands out the last one that was published. A long run
// of records, such as a start, is decoded on several cores.
class LiveState final : public Replica {
 public:
  LiveState();

  // Safe to call from any thread; it never waits for a write.
  StatePtr snapshot() const;

  // Says that `records` take `before` to `after`. If they are all that the store gives next, they
  // need not be decoded. Safe to call from any thread.
  void expect(StatePtr before, std::vector<Record> records, State after);

  void apply(const RecordView& record, int64_t offset) override;
  void publish() override;
  void reset() override;

 private:
  struct Expected {
    StatePtr before;
    std::vector<Record> records;
    State after;
  };

  struct Chunk {
    std::vector<Record> records;
    std::vector<int64_t> offsets;
    size_t bytes = 0;
    std::vector<DecodedRecord> decoded;
  };

  static Chunk decode(Chunk chunk);
  void hand_on_arrivals();
  void fold(const Chunk& chunk);
  void fold_oldest();

  State building_;
  // Whether `building_` and `decoding_` hold anything that has not been published.
  bool ahead_ = false;
  std::deque<std::future<Chunk>> decoding_;
  Chunk arrivals_;
  std::optional<WorkerPool> decoders_;

  mutable std::mutex mutex_;
  StatePtr published_;
  std::optional<Expected> expected_;
};

}  // namespace cadastre::registry
