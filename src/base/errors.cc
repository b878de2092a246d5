#include "base/errors.h"

#include <fmt/core.h>

namespace cadastre {

Error at_place(std::string_view place, Error error) {
  error.message = fmt::format("{}: {}", place, error.message);
  return error;
}

int http_status(ErrorCode code) {
  const int number = static_cast<int>(code);
  return number < 1000 ? number : number / 100;
}

}  // namespace cadastre
