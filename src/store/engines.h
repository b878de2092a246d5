#pragma once

#include <memory>
#include <span>

#include "store/open.h"

// What open_store() chooses from, and what the engines have in common.
namespace cadastre::store {

Result<std::unique_ptr<Store>> open_sqlite(const StoreSettings& settings);
Result<std::unique_ptr<Store>> open_kafka(const StoreSettings& settings);
Result<std::unique_ptr<Store>> open_postgres(const StoreSettings& settings);

inline RecordView view_of(const Record& record) {
  return {record.log, record.key, record.value, record.timestamp_ms};
}

// Owns a C library's handle: Owned<sqlite3, sqlite3_close>.
template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};
template <typename Handle, auto kRelease>
using Owned = std::unique_ptr<Handle, Releaser<kRelease>>;

}  // namespace cadastre::store
