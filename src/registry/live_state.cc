#include "registry/live_state.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace cadastre::registry {
namespace {

constexpr size_t kChunkBytes = 128 << 10;
// Beyond these, folding is what takes the time.
constexpr unsigned kMostDecoders = 4;
constexpr size_t kMostChunksAhead = size_t{2} * kMostDecoders;

}  // namespace

LiveState::LiveState() : published_(std::make_shared<State>(building_)) {}

StatePtr LiveState::snapshot() const {
  const std::lock_guard lock(mutex_);
  return published_;
}

void LiveState::expect(StatePtr before, std::vector<Record> records, State after) {
  std::optional expected = Expected{std::move(before), std::move(records), std::move(after)};
  const std::lock_guard lock(mutex_);
  expected_.swap(expected);
}

void LiveState::apply(const RecordView& record, int64_t offset) {
  arrivals_.records.push_back(copy_of(record));
  arrivals_.offsets.push_back(offset);
  arrivals_.bytes += record.key.size() + record.value.value_or("").size();
  if (arrivals_.bytes >= kChunkBytes) hand_on_arrivals();
}

void LiveState::hand_on_arrivals() {
  ahead_ = true;
  if (decoding_.size() == kMostChunksAhead) fold_oldest();
  if (!decoders_)
    decoders_.emplace(std::clamp(std::thread::hardware_concurrency(), 1U, kMostDecoders),
                      kMostChunksAhead);
  decoding_.push_back(decoders_->start(
      [chunk = std::exchange(arrivals_, {})]() mutable { return decode(std::move(chunk)); }));
}

LiveState::Chunk LiveState::decode(Chunk chunk) {
  chunk.decoded.reserve(chunk.records.size());
  for (const Record& record : chunk.records) chunk.decoded.push_back(decode_record(record));
  return chunk;
}

void LiveState::fold(const Chunk& chunk) {
  for (size_t i = 0; i < chunk.records.size(); ++i)
    if (const Result<void> applied = building_.apply(chunk.records[i], chunk.decoded[i]); !applied)
      spdlog::warn("Skipped the record at offset {} of the log {}: {}", chunk.offsets[i],
                   quote(chunk.records[i].log), applied.error().message);
}

void LiveState::fold_oldest() {
  fold(decoding_.front().get());
  decoding_.pop_front();
}

void LiveState::publish() {
  std::unique_lock lock(mutex_);
  std::optional<Expected> expected = std::exchange(expected_, std::nullopt);
  lock.unlock();

  Chunk last = std::exchange(arrivals_, {});
  if (expected && !ahead_ && expected->before == published_ && expected->records == last.records) {
    building_ = std::move(expected->after);
  } else {
    while (!decoding_.empty()) fold_oldest();
    fold(decode(std::move(last)));
    decoders_.reset();
  }
  building_.settle();
  ahead_ = false;

  StatePtr next = std::make_shared<State>(building_);
  lock.lock();
  published_.swap(next);
  lock.unlock();  // Before the old state is freed.
}

void LiveState::reset() {
  decoding_.clear();
  arrivals_ = {};
  building_ = State();
  ahead_ = true;
}

}  // namespace cadastre::registry
