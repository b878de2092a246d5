#include "schema/protobuf/json_input.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "base/try.h"
#include "schema/change_numbers.h"

namespace cadastre::proto {
namespace {

namespace pb = google::protobuf;
using pb::Descriptor;
using pb::FieldDescriptor;

// A JSON number as plain digits. Empty if it has a fraction, or more digits than 64 bits hold.
std::optional<std::string> whole_number_digits(std::string_view number) {
  constexpr int64_t kMostDigits = 20;
  const bool negative = number.starts_with('-');
  if (negative) number.remove_prefix(1);
  const size_t mark = number.find_first_of("eE");
  std::string digits(number.substr(0, mark));
  auto whole = static_cast<int64_t>(std::min(digits.find('.'), digits.size()));
  std::erase(digits, '.');
  const size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return "0";
  digits = digits.substr(first, digits.find_last_not_of('0') + 1 - first);
  whole -= static_cast<int64_t>(first);
  if (mark != std::string_view::npos) {
    const std::optional<int> exponent =
        parse_number<int>(number.substr(mark + (number[mark + 1] == '+' ? 2 : 1)));
    if (!exponent) return std::nullopt;
    whole += *exponent;
  }
  if (whole < std::ssize(digits) || whole > kMostDigits) return std::nullopt;
  digits.resize(static_cast<size_t>(whole), '0');
  return (negative ? "-" : "") + digits;
}

// libprotobuf writes negative zero as -0, and reads that as the integer 0.
void keep_negative_zeros(Json& value) {
  change_numbers(value, [](Json& number) {
    if (number.as_digits() == "-0") number = Json::Number{"-0.0"};
  });
}

class InputWalk {
 public:
  Result<void> message(Json& value, const Descriptor& type) {
    switch (type.well_known_type()) {
      case Descriptor::WELLKNOWNTYPE_STRUCT:
        if (!value.is_object()) return unexpected(value, "an object");
        [[fallthrough]];
      case Descriptor::WELLKNOWNTYPE_VALUE:
      case Descriptor::WELLKNOWNTYPE_LISTVALUE:
        keep_negative_zeros(value);
        return {};
      case Descriptor::WELLKNOWNTYPE_ANY:
        if (value.is_object()) return any(value, type);
        break;
      default:
        break;
    }
    if (value.is_object()) return members(value, type);
    if (value.is_array()) return unexpected(value, "a " + type.full_name());
    const bool is_wrapper = type.well_known_type() != Descriptor::WELLKNOWNTYPE_UNSPECIFIED &&
                            type.field_count() == 1 && !type.field(0)->message_type();
    return is_wrapper ? single(value, *type.field(0)) : Result<void>();
  }

 private:
  Result<void> any(Json& value, const Descriptor& type) {
    const Json* url = value.find("@type");
    if (!url || !url->is_string()) return {};
    const Descriptor* packed = type.file()->pool()->FindMessageTypeByName(
        url->as_string().substr(url->as_string().rfind('/') + 1));
    if (!packed) return {};
    if (packed->well_known_type() == Descriptor::WELLKNOWNTYPE_UNSPECIFIED)
      return members(value, *packed);
    Json* inner = value.find("value");
    return inner ? message(*inner, *packed) : Result<void>();
  }

  Result<void> members(Json& object, const Descriptor& type) {
    std::unordered_map<const FieldDescriptor*, std::string_view> given;
    const size_t length = path_.size();
    for (auto& [key, value] : object.as_object()) {
      const FieldDescriptor* field = field_named(type, key);
      if (!field) continue;
      path_ += "." + field->name();
      if (const auto [first, is_new] = given.emplace(field, key); !is_new)
        return fault(fmt::format("is given as both {} and {}", quote(first->second), quote(key)));
      if (!value.is_null())
        TRY(field->is_repeated() ? several(value, *field) : single(value, *field));
      path_.resize(length);
    }
    return {};
  }

  Result<void> several(Json& value, const FieldDescriptor& field) {
    const size_t length = path_.size();
    if (field.is_map()) {
      if (!value.is_object()) return unexpected(value, "an object");
      for (auto& [key, item] : value.as_object()) {
        path_ += fmt::format("[{}]", quote(key));
        TRY(single(item, *field.message_type()->map_value()));
        path_.resize(length);
      }
      return {};
    }
    if (!value.is_array()) return unexpected(value, "an array");
    size_t index = 0;
    for (Json& item : value.as_array()) {
      path_ += fmt::format("[{}]", index++);
      TRY(single(item, field));
      path_.resize(length);
    }
    return {};
  }

  Result<void> single(Json& value, const FieldDescriptor& field) {
    const Descriptor* type = field.message_type();
    const bool takes_null =
        (type && type->well_known_type() == Descriptor::WELLKNOWNTYPE_VALUE) ||
        (field.enum_type() && field.enum_type()->full_name() == "google.protobuf.NullValue");
    if ((value.is_null() && !takes_null) || (!type && (value.is_array() || value.is_object())))
      return unexpected(value, fmt::format("one {}", field.type_name()));
    if (type) return message(value, *type);
    if (!value.is_number()) return {};
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_FLOAT:
      case FieldDescriptor::CPPTYPE_DOUBLE:
        keep_negative_zeros(value);
        return {};
      case FieldDescriptor::CPPTYPE_BOOL:
      case FieldDescriptor::CPPTYPE_STRING:
        return {};
      default:
        break;
    }
    std::optional<std::string> digits = whole_number_digits(value.as_digits());
    if (!digits)
      return fault(fmt::format("is {}, which no {} holds", value.as_digits(), field.type_name()));
    // An integer in quotes never passes through a double.
    value = field.enum_type() ? Json(Json::Number{*std::move(digits)}) : Json(*std::move(digits));
    return {};
  }

  // A JSON name beats another field's own name, as in libprotobuf.
  const FieldDescriptor* field_named(const Descriptor& type, const std::string& key) {
    auto& fields = by_json_name_[&type];
    if (fields.empty())
      for (int i = 0; i < type.field_count(); ++i)
        fields.emplace(type.field(i)->json_name(), type.field(i));
    const auto found = fields.find(key);
    return found != fields.end() ? found->second : type.FindFieldByName(key);
  }

  Error unexpected(const Json& value, std::string_view expected) const {
    return fault(fmt::format("is {}, but must be {}", value.kind_name(), expected));
  }

  Error fault(std::string_view cause) const {
    return {ErrorCode::kInvalidData,
            fmt::format("{} {}", path_.empty() ? "it" : path_.substr(1), cause)};
  }

  std::string path_;
  std::unordered_map<const Descriptor*,
                     std::unordered_map<std::string_view, const FieldDescriptor*>>
      by_json_name_;
};

}  // namespace

Result<void> prepare_json_input(Json& record, const pb::Descriptor& type) {
  return InputWalk().message(record, type);
}

}  // namespace cadastre::proto
