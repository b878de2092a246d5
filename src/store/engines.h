#pragma once

#include <memory>

#include "base/owned.h"
#include "store/open.h"

// What open_store() chooses from.
namespace cadastre::store {

Result<std::unique_ptr<Store>> open_sqlite(const StoreSettings& settings);
Result<std::unique_ptr<Store>> open_kafka(const StoreSettings& settings);
Result<std::unique_ptr<Store>> open_postgres(const StoreSettings& settings);

}  // namespace cadastre::store
