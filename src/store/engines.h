#pragma once

#include <memory>

#include "base/owned.h"
#include "store/open.h"

// What open_store() chooses from, and what the engines have in common.
namespace cadastre::store {

Result<std::unique_ptr<Store>> open_sqlite(const StoreSettings& settings);
Result<std::unique_ptr<Store>> open_kafka(const StoreSettings& settings);
Result<std::unique_ptr<Store>> open_postgres(const StoreSettings& settings);

inline RecordView view_of(const Record& record) {
  return {record.log, record.key, record.value, record.timestamp_ms};
}

}  // namespace cadastre::store
