#include "schema/avro/json_encoder.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "schema/avro/defaults.h"
#include "schema/avro/numbers.h"
#include "schema/avro/wire.h"

namespace cadastre::avro {
namespace {

std::string shown(const Json& value) {
  return value.is_array() || value.is_object() ? std::string(value.kind_name()) : excerpt(value);
}

// A default differs from other values in two ways: its unions name no branch, and its records may
// have members that are no fields.
class JsonEncoder {
 public:
  Result<std::string> finish(bool ok) {
    if (!ok) return out_.error();
    out_.flush();
    return std::move(bytes_);
  }

  bool write(const Type& type, const Json& value) {
    if (in_default_ && ++default_values_ > kMostDefaultValues)
      return out_.fail("the defaults expand to too many values");
    switch (type.kind) {
      case Kind::kNull:
        return value.is_null() || expected("null", value);
      case Kind::kBoolean:
        if (!value.is_bool()) return expected("true or false", value);
        out_.write_raw(value.as_bool());
        return true;
      case Kind::kInt:
      case Kind::kLong:
        return write_integer(type, value);
      case Kind::kFloat:
        return write_real<float>(type, value);
      case Kind::kDouble:
        return write_real<double>(type, value);
      case Kind::kString:
        if (!value.is_string()) return expected("a string", value);
        out_.write_bytes(value.as_string());
        return true;
      case Kind::kBytes:
      case Kind::kFixed:
        return write_binary(type, value);
      case Kind::kEnum:
        return write_symbol(type, value);
      case Kind::kUnion:
        return write_union(type, value);
      case Kind::kArray:
        return write_array(type, value);
      case Kind::kMap:
        return write_map(type, value);
      case Kind::kRecord:
        return out_.enter() && write_record(type, value) && out_.leave();
    }
    return false;
  }

  bool write_default(const Field& field) {
    const bool was_in_default = std::exchange(in_default_, true);
    const bool ok = write(*field.type, *field.default_value);
    in_default_ = was_in_default;
    return ok;
  }

 private:
  static constexpr size_t kMostDefaultValues = 1 << 22;

  bool expected(std::string_view what, const Json& value) {
    return out_.fail(fmt::format("expected {}, but {} {}", what,
                                 in_default_ ? "the default has" : "found", shown(value)));
  }

  bool write_integer(const Type& type, const Json& value) {
    const std::optional<int64_t> number = value.to_integer();
    if (type.kind == Kind::kInt && !(number && std::in_range<int32_t>(*number)))
      return expected("an int, a whole number of at most 32 bits", value);
    if (!number) return expected("a long, a whole number of at most 64 bits", value);
    out_.write_long(*number);
    return true;
  }

  template <typename Real>
  bool write_real(const Type& type, const Json& value) {
    const std::optional<double> wide = real_of(value);
    if (!wide) return expected("a number", value);
    auto number = static_cast<Real>(*wide);
    // Rounding twice, by way of a double, can miss the nearest float.
    if (value.is_number()) number = parse_number<Real>(value.as_digits()).value_or(number);
    if (value.is_number() && std::isinf(number) && !in_default_)
      return expected(fmt::format("a number in the range of a {}", type.label()), value);
    out_.write_raw(number);
    return true;
  }

  bool write_binary(const Type& type, const Json& value) {
    const auto bytes = value.is_string() ? bytes_of(value.as_string()) : std::nullopt;
    if (!bytes) return expected("a string with one character up to U+00FF for each byte", value);
    if (type.kind == Kind::kBytes)
      out_.write_count(bytes->size());
    else if (bytes->size() != type.size)
      return expected(fmt::format("{} bytes for {}", type.size, type.full_name), value);
    out_.write_fixed(*bytes);
    return true;
  }

  bool write_symbol(const Type& type, const Json& value) {
    const int symbol = value.is_string() ? type.index.find(value.as_string()) : -1;
    if (symbol < 0) return expected("a symbol of " + type.full_name, value);
    out_.write_long(symbol);
    return true;
  }

  bool write_union(const Type& type, const Json& value) {
    const Json* inner = &value;
    int branch = -1;
    if (in_default_) {
      branch = checker_.branch_for(type, value);
    } else if (value.is_null()) {
      branch = type.index.find("null");
    } else if (value.is_object() && value.as_object().size() == 1) {
      branch = type.index.find(value.as_object()[0].key);
      inner = &value.as_object()[0].value;
    }
    if (branch < 0) return no_branch(type, value);
    out_.write_long(branch);
    return write(*type.branches[branch], *inner);
  }

  bool no_branch(const Type& type, const Json& value) {
    std::string what = "a value of " + describe(type);
    for (const Type* branch : type.branches) {
      if (in_default_ || branch->kind == Kind::kNull) continue;
      what += fmt::format(" that names its branch, as in {{{}: ...}}", quote(branch->label()));
      break;
    }
    return expected(what, value);
  }

  bool write_array(const Type& type, const Json& value) {
    if (!value.is_array()) return expected("an array", value);
    const Json::Array& items = value.as_array();
    return out_.write_block(items.size(), [&] {
      for (size_t i = 0; i < items.size(); ++i)
        if (!write(*type.element, items[i])) return out_.in_item(i);
      return true;
    });
  }

  bool write_map(const Type& type, const Json& value) {
    if (!value.is_object()) return expected("an object", value);
    return out_.write_block(value.as_object().size(), [&] {
      for (const auto& [key, item] : value.as_object()) {
        out_.write_bytes(key);
        if (!write(*type.element, item)) return out_.in_entry(key);
      }
      return true;
    });
  }

  bool write_record(const Type& type, const Json& value) {
    if (!value.is_object()) return expected("an object for " + type.full_name, value);
    std::vector<const Json*> given(type.fields.size());
    for (const auto& [key, item] : value.as_object()) {
      const int position = type.index.find(key);
      if (position >= 0)
        given[position] = &item;
      else if (!in_default_)
        return out_.fail(fmt::format("{} has no field {}", type.full_name, quote(key)));
    }
    for (size_t i = 0; i < given.size(); ++i) {
      const Field& field = type.fields[i];
      const bool ok = given[i]              ? write(*field.type, *given[i])
                      : field.default_value ? write_default(field)
                                            : out_.fail("this field is missing and has no default");
      if (!ok) return out_.in_field(field.name);
    }
    return true;
  }

  std::string bytes_;
  Output out_{bytes_};
  DefaultChecker checker_{DefaultChecker::Fit::kExact};
  bool in_default_ = false;
  size_t default_values_ = 0;
};

}  // namespace

Result<std::string> encode_json(const Type& type, const Json& value) {
  JsonEncoder encoder;
  return encoder.finish(encoder.write(type, value));
}

Result<std::string> encode_default(const Field& field) {
  JsonEncoder encoder;
  return encoder.finish(encoder.write_default(field));
}

}  // namespace cadastre::avro
