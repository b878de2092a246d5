#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "store/store.h"

namespace cadastre::registry {

// Compacts at once, and lets a test act just before a write takes its turn.
class MemoryStore final : public Store {
 public:
  std::vector<Record> records;
  std::function<Result<void>()> before_write = [] { return Result<void>(); };
  std::function<Result<void>()> before_commit = [] { return Result<void>(); };

  Result<void> start(Replica& replica) override {
    replica_ = &replica;
    deliver(records);
    return {};
  }

  Result<void> write(const std::function<std::vector<Record>()>& decide) override {
    if (Result<void> turn = before_write(); !turn) return turn;
    const std::vector<Record> batch = decide();
    if (Result<void> committed = before_commit(); !committed) return committed;
    for (const Record& record : batch) {
      std::erase_if(records, [&](const Record& old) {
        return old.log == record.log && old.key == record.key;
      });
      if (record.value) records.push_back(record);
    }
    deliver(batch);
    return {};
  }

  bool shared() const override { return false; }
  Result<void> catch_up() override { return {}; }
  StoreStatus status() const override { return {}; }
  std::string location() const override { return "memory"; }

 private:
  void deliver(const std::vector<Record>& batch) {
    for (const Record& record : batch) replica_->apply(view_of(record), 0);
    replica_->publish();
  }

  Replica* replica_ = nullptr;
};

}  // namespace cadastre::registry
