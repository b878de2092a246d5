#include "schema/avro/wire.h"

#include <fmt/core.h>

#include "base/json.h"
#include "base/text.h"

namespace cadastre::avro {
namespace {

constexpr size_t kLongestPlace = 200;

// Keeps the innermost part of a long place.
bool prepend(std::string& place, std::string_view step) {
  if (place.size() < kLongestPlace) place.insert(0, step);
  return false;
}

}  // namespace

bool Failure::fail(std::string cause) {
  cause_ = std::move(cause);
  return false;
}

bool Failure::in_field(std::string_view name) { return prepend(place_, fmt::format(".{}", name)); }
bool Failure::in_item(size_t index) { return prepend(place_, fmt::format("[{}]", index)); }
bool Failure::in_entry(std::string_view key) {
  return prepend(place_, fmt::format("[{}]", quote(utf8_prefix(key, 40))));
}

bool Failure::too_deep() {
  return fail(fmt::format("the data is nested deeper than the limit of {} levels", kDeepestData));
}

Error Failure::error() const {
  if (place_.empty()) return {ErrorCode::kInvalidData, cause_};
  return {ErrorCode::kInvalidData,
          fmt::format("{}{}: {}", place_.size() < kLongestPlace ? "" : "...",
                      place_.substr(place_[0] == '.' ? 1 : 0), cause_)};
}

bool Output::not_text() { return fail("the string is not UTF-8; use bytes for binary data"); }

bool Input::truncated() { return fail("the data is truncated: it ends before this value does"); }

bool Input::corrupt(std::string_view cause) {
  return fail(fmt::format("the data is corrupt or was written with another schema: {}", cause));
}

bool Input::bad_length(int64_t length) {
  if (length < 0) return corrupt(fmt::format("a length is {}", length));
  return fail(fmt::format("the data is truncated: this value takes {} bytes, and {} are left",
                          length, left()));
}

bool Input::bad_index(int64_t index, size_t count, const char* what) {
  return corrupt(fmt::format("it names {} {}, and the schema has {}", what, index, count));
}

bool Input::too_many() { return corrupt("it claims far more values than it has bytes"); }

bool Input::left_over() {
  return corrupt(fmt::format("the record ends with {} of its bytes left over", left()));
}

}  // namespace cadastre::avro
