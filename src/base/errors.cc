#include "base/errors.h"

#include <fmt/core.h>

#include "base/json.h"
#include "base/text.h"

namespace cadastre {

Error at_place(std::string_view place, Error error) {
  error.message = fmt::format("{}: {}", place, error.message);
  return error;
}

std::string excerpt(const Json& value) {
  constexpr size_t kLongest = 60;
  const std::string text = value.dump();
  return text.size() <= kLongest ? text : std::string(utf8_prefix(text, kLongest)) + "...";
}

int http_status(ErrorCode code) {
  const int number = static_cast<int>(code);
  return number < 1000 ? number : number / 100;
}

}  // namespace cadastre
