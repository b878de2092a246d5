#pragma once

#include "base/json.h"

namespace cadastre {

// Calls `change` on every number within `value`. What takes a number's place keeps its position.
void change_numbers(Json& value, const auto& change) {
  if (value.is_array()) {
    for (Json& item : value.as_array()) change_numbers(item, change);
  } else if (value.is_object()) {
    for (Json::Member& member : value.as_object()) change_numbers(member.value, change);
  } else if (value.is_number()) {
    const uint32_t token = value.token();
    change(value);
    value.set_token(token);
  }
}

}  // namespace cadastre
