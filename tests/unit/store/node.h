#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "base/digest.h"
#include "base/text.h"
#include "expect_result.h"
#include "store/open.h"

namespace cadastre {

// Values by log and key.
using Contents = std::map<std::pair<std::string, std::string>, std::string>;

inline Record put(std::string key, std::string value, std::string_view log = kDefaultLog) {
  return {std::string(log), std::move(key), std::move(value), 1700000000000};
}

inline Record tombstone(std::string key, std::string_view log = kDefaultLog) {
  return {std::string(log), std::move(key), std::nullopt, 1700000000000};
}

inline void fold(Contents& contents, const Record& record) {
  if (record.value)
    contents[{record.log, record.key}] = *record.value;
  else
    contents.erase({record.log, record.key});
}

inline Contents contents_of(const std::vector<Record>& records) {
  Contents contents;
  for (const Record& record : records) fold(contents, record);
  return contents;
}

inline std::string unique_name() { return "test_" + to_hex(random_bytes(6)); }

// Waits up to half a minute for `condition`.
inline bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 3000; ++tries) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

class TemporaryFolder {
 public:
  TemporaryFolder() { std::filesystem::create_directory(path_); }
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }
  const std::filesystem::path& path() const { return path_; }

 private:
  const std::filesystem::path path_ = std::filesystem::temp_directory_path() / unique_name();
};

// A started store and what it has been folded into.
class Node final : public Replica {
 public:
  static Result<std::unique_ptr<Node>> start(const StoreSettings& settings) {
    Result<std::unique_ptr<Store>> store = open_store(settings);
    if (!store) return store.error();
    auto node = std::make_unique<Node>();
    node->store_ = std::move(store).value();
    if (Result<void> started = node->store_->start(*node); !started) return started.error();
    return node;
  }

  Store& store() { return *store_; }

  Result<void> write(std::vector<Record> records) {
    return store_->write([&] { return std::move(records); });
  }

  Contents contents() const { return contents_of(history()); }

  // The published records since the last reset.
  std::vector<Record> history() const {
    const std::lock_guard lock(mutex_);
    return published_;
  }

  // The length of the history at each publication.
  std::vector<size_t> publications() const {
    const std::lock_guard lock(mutex_);
    return publications_;
  }

  void apply(const RecordView& record, int64_t) override {
    applied_.push_back({std::string(record.log), std::string(record.key),
                        std::optional<std::string>(record.value), record.timestamp_ms});
  }

  void publish() override {
    const std::lock_guard lock(mutex_);
    if (std::exchange(was_reset_, false)) published_.clear();
    for (Record& record : std::exchange(applied_, {})) published_.push_back(std::move(record));
    publications_.push_back(published_.size());
  }

  void reset() override {
    applied_.clear();
    was_reset_ = true;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<Record> applied_;
  bool was_reset_ = false;
  std::vector<Record> published_;
  std::vector<size_t> publications_;
  std::unique_ptr<Store> store_;  // Last, so that it stops first.
};

}  // namespace cadastre
