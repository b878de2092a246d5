#pragma once

#include <map>
#include <memory>
#include <string>

#include "cadastre/result.h"
#include "store/store.h"

namespace cadastre {

struct StoreSettings {
  // A file name, kafka://BROKERS/TOPIC or postgresql://...
  std::string location = "cadastre.db";
  // Where other nodes reach this one.
  std::string advertised_url;
  // Passed to librdkafka.
  std::map<std::string, std::string> kafka_properties;
  // Write without transactions, so that nothing stops a former leader.
  bool kafka_unfenced = false;
  // Keep Redpanda's records whose `seq` is not their offset, as in a topic that was copied.
  bool kafka_ignore_seq = false;
};

// Creates the store if it does not exist. One that cannot be used safely is refused with the cause
// and left untouched.
Result<std::unique_ptr<Store>> open_store(const StoreSettings& settings);

}  // namespace cadastre
