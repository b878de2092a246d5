#include "store/open.h"

#include <fmt/core.h>

#include "base/json.h"
#include "store/engines.h"

namespace cadastre {

Result<std::unique_ptr<Store>> open_store(const StoreSettings& settings) {
  constexpr std::string_view kChoices =
      "Give a file name, kafka://BROKERS/TOPIC or postgresql://USER@HOST/DATABASE.";
  if (settings.location.empty())
    return Error{ErrorCode::kBadInput, fmt::format("The store's location is empty. {}", kChoices)};
  const size_t scheme_end = settings.location.find("://");
  if (scheme_end == std::string::npos) {
    // The error does not quote it, since it may hold a password.
    for (const std::string_view sign : {"postgres:", "postgresql:", "kafka:", "password="})
      if (settings.location.find(sign) != std::string::npos)
        return Error{
            ErrorCode::kBadInput,
            fmt::format("The store's location is no URL, and no likely file name. {}", kChoices)};
    return store::open_sqlite(settings);
  }
  const std::string scheme = settings.location.substr(0, scheme_end);
  if (scheme == "kafka") return store::open_kafka(settings);
  if (scheme == "postgresql" || scheme == "postgres") return store::open_postgres(settings);
  return Error{ErrorCode::kBadInput,
               fmt::format("There is no store of the kind {}. {}", quote(scheme), kChoices)};
}

}  // namespace cadastre
