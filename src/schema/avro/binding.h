#pragma once

#include <optional>
#include <string>

#include "cadastre/avro_mapping.h"
#include "schema/avro/model.h"
#include "schema/avro/wire.h"

// Which C++ types stand for which Avro types, and the conversions that reading and writing share.
namespace cadastre::avro {

using detail::Shape;
using Form = Shape::Form;

// How well `shape` suits `type`, which is no union; zero if it cannot stand for it. What is inside
// a record, array or map is checked when that is bound.
int suitability(const Shape& shape, const Type& type);

// The position of the best of `count` candidates. `rate` gives the suitability of each.
Result<size_t> choose_best(size_t count, const std::function<int(size_t)>& rate, const Shape& shape,
                           const Type& type);

// Keeps track of the field being bound, so that an error can name it.
class BindingPlace {
 public:
  // Runs `bind` for a field of `record`.
  template <typename Bind>
  auto in_field(const Type& record, std::string_view field, const Bind& bind) -> decltype(bind()) {
    if (depth_ >= kDeepestData) return locate(too_deep(), record, field);
    ++depth_;
    auto result = bind();
    --depth_;
    if (!result) return locate(std::move(result).error(), record, field);
    return result;
  }

 private:
  static Error too_deep();
  Error locate(Error error, const Type& record, std::string_view field);

  int depth_ = 0;
  bool located_ = false;
};

Error unsuitable(const Shape& shape, const Type& type);

// For each field of `record`, the member mapped to it or null.
Result<std::vector<const Shape::Member*>> members_by_field(const Shape& shape, const Type& record);

// Converts counts between two units of time, rounding down.
class UnitConversion {
 public:
  UnitConversion() = default;
  UnitConversion(int64_t from_nanoseconds, int64_t to_nanoseconds);

  // False on overflow.
  bool apply(int64_t& count) const {
    if (__builtin_mul_overflow(count, multiplier_, &count)) return false;
    if (divisor_ != 1) count = count / divisor_ - (count % divisor_ < 0 ? 1 : 0);
    return true;
  }

 private:
  int64_t multiplier_ = 1;
  int64_t divisor_ = 1;
};

}  // namespace cadastre::avro
