#include "schema/protobuf/option_codec.h"

#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/unknown_field_set.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/text.h"
#include "schema/protobuf/index.h"
#include "schema/protobuf/option_value.h"

namespace cadastre::proto {
namespace {

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;
using Wire = google::protobuf::internal::WireFormatLite;

constexpr int kDeepestValue = 64;

const Message* options_type(OptionSite site, const Symbols& symbols) {
  const Symbol* symbol = symbols.find_type("", qualified("google.protobuf", site.type));
  return symbol ? symbol->message : nullptr;
}

UnknownField::Type wire_type(const Field& field) {
  if (field.form == Form::kGroup) return UnknownField::TYPE_GROUP;
  if (field.type.message || is_text(field.type.scalar)) return UnknownField::TYPE_LENGTH_DELIMITED;
  switch (field.type.scalar) {
    case Scalar::kDouble:
    case Scalar::kFixed64:
    case Scalar::kSfixed64:
      return UnknownField::TYPE_FIXED64;
    case Scalar::kFloat:
    case Scalar::kFixed32:
    case Scalar::kSfixed32:
      return UnknownField::TYPE_FIXED32;
    default:
      return UnknownField::TYPE_VARINT;
  }
}

template <typename Number>
std::optional<uint64_t> parsed(std::string_view word, auto to_bits) {
  const auto number = parse_number<Number>(plain_decimal(word).value_or(std::string(word)));
  if (!number) return std::nullopt;
  return static_cast<uint64_t>(to_bits(*number));
}

// What goes on the wire for a number, a boolean or an enum constant.
std::optional<uint64_t> bits_of(const TypeName& type, std::string_view word) {
  const std::identity same;
  if (type.enumeration) {
    for (const EnumValue& value : type.enumeration->values)
      if (value.name == word) return value.number;
    return parsed<int32_t>(word, same);
  }
  switch (type.scalar) {
    case Scalar::kBool:
      if (equals_ignoring_case(word, "true") || word == "t" || word == "1") return 1;
      if (equals_ignoring_case(word, "false") || word == "f" || word == "0") return 0;
      return std::nullopt;
    case Scalar::kDouble:
      return parsed<double>(word, Wire::EncodeDouble);
    case Scalar::kFloat:
      return parsed<float>(word, Wire::EncodeFloat);
    case Scalar::kSint32:
      return parsed<int32_t>(word, Wire::ZigZagEncode32);
    case Scalar::kSint64:
      return parsed<int64_t>(word, Wire::ZigZagEncode64);
    case Scalar::kInt32:
    case Scalar::kSfixed32:
      return parsed<int32_t>(word, same);
    case Scalar::kInt64:
    case Scalar::kSfixed64:
      return parsed<int64_t>(word, same);
    case Scalar::kUint32:
    case Scalar::kFixed32:
      return parsed<uint32_t>(word, same);
    default:
      return parsed<uint64_t>(word, same);
  }
}

std::string word_of(const TypeName& type, uint64_t bits) {
  const auto low = static_cast<uint32_t>(bits);
  if (type.enumeration) {
    for (const EnumValue& value : type.enumeration->values)
      if (value.number == static_cast<int32_t>(low)) return value.name;
    return std::to_string(static_cast<int32_t>(low));
  }
  switch (type.scalar) {
    case Scalar::kBool:
      return bits != 0 ? "true" : "false";
    case Scalar::kDouble:
      return fmt::format("{}", std::bit_cast<double>(bits));
    case Scalar::kFloat:
      return fmt::format("{}", std::bit_cast<float>(low));
    case Scalar::kSint32:
    case Scalar::kSint64:
      return std::to_string(Wire::ZigZagDecode64(bits));
    case Scalar::kInt32:
    case Scalar::kSfixed32:
      return std::to_string(static_cast<int32_t>(low));
    case Scalar::kInt64:
    case Scalar::kSfixed64:
      return std::to_string(static_cast<int64_t>(bits));
    default:
      return std::to_string(bits);
  }
}

// Each method returns false if the value does not fit.
class Encoder {
 public:
  Encoder(const Symbols& symbols, std::string_view scope) : symbols_(symbols), scope_(scope) {}

  bool member(const Message& type, std::string_view name, bool is_extension, const Value& value,
              UnknownFieldSet& out) {
    const Field* field = is_extension ? extension(type, name) : declared(type, name);
    return field && std::ranges::all_of(items_of(value), [&](const Value& item) {
             return single(*field, item, out);
           });
  }

 private:
  const Field* extension(const Message& type, std::string_view name) const {
    const Symbol* symbol = symbols_.find_extension(scope_, name);
    const Message* extended = symbol ? symbol->extended->message : nullptr;
    return extended && extended->full_name == type.full_name ? symbol->extension : nullptr;
  }

  const Field* declared(const Message& type, std::string_view name) {
    const auto& fields = fields_.try_emplace(&type, type.fields, &Field::name).first->second;
    if (const Field* field = fields.find(name)) return field;
    const Field* group = fields.find(to_lower(name));
    return group && group->form == Form::kGroup ? group : nullptr;
  }

  bool single(const Field& field, const Value& value, UnknownFieldSet& out) {
    if (field.number < 1 || field.number > kMaxFieldNumber) return false;
    if (field.form == Form::kGroup) return message(*field.body, value, *out.AddGroup(field.number));
    if (field.type.message)
      return serialized(*field.type.message, value, *out.AddLengthDelimited(field.number));
    if (is_text(field.type.scalar)) {
      out.AddLengthDelimited(field.number, value.text);
      return value.kind == Value::Kind::kString;
    }
    const auto bits = bits_of(field.type, value.text);
    if (!bits) return false;
    if (wire_type(field) == UnknownField::TYPE_FIXED64) {
      out.AddFixed64(field.number, *bits);
    } else if (wire_type(field) == UnknownField::TYPE_FIXED32) {
      out.AddFixed32(field.number, static_cast<uint32_t>(*bits));
    } else {
      out.AddVarint(field.number, *bits);
    }
    return true;
  }

  bool serialized(const Message& type, const Value& value, std::string& out) {
    UnknownFieldSet members;
    return message(type, value, members) && members.SerializeToString(&out);
  }

  bool message(const Message& type, const Value& value, UnknownFieldSet& out) {
    return value.kind == Value::Kind::kMessage &&
           std::ranges::all_of(value.items, [&](const Value& item) {
             if (!item.key.starts_with('[')) return member(type, item.key, false, item, out);
             const std::string name = item.key.substr(1, item.key.size() - 2);
             if (type.full_name == "google.protobuf.Any") return any(name, item, out);
             return member(type, name, true, item, out);
           });
  }

  bool any(const std::string& url, const Value& value, UnknownFieldSet& out) {
    const Symbol* packed = symbols_.find_type("", url.substr(url.rfind('/') + 1));
    out.AddLengthDelimited(1, url);
    return packed && packed->message &&
           serialized(*packed->message, value, *out.AddLengthDelimited(2));
  }

  const Symbols& symbols_;
  const std::string_view scope_;
  std::map<const Message*, Index<Field, std::string_view>> fields_;
};

class Decoder {
 public:
  explicit Decoder(const Symbols& symbols) : symbols_(symbols) {}

  // Declared fields come in the order of their declaration, then extensions by number.
  Value message(const Message& type, const UnknownFieldSet& wire, int depth) const {
    Value out{.kind = Value::Kind::kMessage};
    if (depth > kDeepestValue) return out;
    std::map<int, std::vector<const UnknownField*>> numbers;
    for (int i = 0; i < wire.field_count(); ++i)
      numbers[wire.field(i).number()].push_back(&wire.field(i));
    for (const Field& field : type.fields)
      if (const auto found = numbers.extract(field.number))
        member(field, field.form == Form::kGroup ? field.body->name : field.name, found.mapped(),
               depth, out);
    for (const auto& [number, occurrences] : numbers)
      if (const Symbol* symbol = symbols_.find_extension(type, number))
        member(*symbol->extension, fmt::format("[{}]", symbol->full_name), occurrences, depth, out);
    return out;
  }

 private:
  void member(const Field& field, std::string key, std::span<const UnknownField* const> occurrences,
              int depth, Value& out) const {
    Value list{.kind = Value::Kind::kList};
    // The occurrences of a singular message are parts of one value.
    UnknownFieldSet parts;
    for (const UnknownField* wire : occurrences) {
      if (wire->type() != wire_type(field)) {
        if (wire->type() == UnknownField::TYPE_LENGTH_DELIMITED)
          unpack(field, wire->length_delimited(), list.items);
      } else if (field.type.message) {
        add_members(*wire, parts);
        if (!field.repeated() && wire != occurrences.back()) continue;
        list.items.push_back(message(*field.type.message, parts, depth + 1));
        parts.Clear();
      } else {
        list.items.push_back(scalar(field.type, *wire));
      }
    }
    if (list.items.empty()) return;
    out.items.push_back(std::move(field.repeated() ? list : list.items.back()));
    out.items.back().key = std::move(key);
  }

  static void add_members(const UnknownField& wire, UnknownFieldSet& out) {
    if (wire.type() == UnknownField::TYPE_GROUP) return out.MergeFrom(wire.group());
    UnknownFieldSet members;
    if (members.ParseFromString(wire.length_delimited())) out.MergeFromAndDestroy(&members);
  }

  static Value scalar(const TypeName& type, const UnknownField& wire) {
    switch (wire.type()) {
      case UnknownField::TYPE_FIXED32:
        return {.text = word_of(type, wire.fixed32())};
      case UnknownField::TYPE_FIXED64:
        return {.text = word_of(type, wire.fixed64())};
      case UnknownField::TYPE_VARINT:
        return {.text = word_of(type, wire.varint())};
      default:
        return {Value::Kind::kString, wire.length_delimited()};
    }
  }

  static void unpack(const Field& field, const std::string& bytes, std::vector<Value>& out) {
    google::protobuf::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(bytes.data()),
                                              static_cast<int>(bytes.size()));
    const UnknownField::Type type = wire_type(field);
    uint32_t narrow = 0;
    uint64_t wide = 0;
    while ((type == UnknownField::TYPE_FIXED32 && in.ReadLittleEndian32(&narrow)) ||
           (type == UnknownField::TYPE_FIXED64 && in.ReadLittleEndian64(&wide)) ||
           (type == UnknownField::TYPE_VARINT && in.ReadVarint64(&wide)))
      out.push_back({.text = word_of(field.type, wide | narrow)});
  }

  const Symbols& symbols_;
};

}  // namespace

std::string encode_options(const Options& options, OptionSite site, const Symbols& symbols) {
  std::string bytes;
  Encoder encoder(symbols, site.scope);
  for (const Option& option : options) {
    if (is_pseudo_option(option)) continue;
    const Message* type = options_type(site, symbols);
    const Assignment assignment = assignment_of(option);
    UnknownFieldSet wire;
    std::string encoded;
    if (type && encoder.member(*type, assignment.name, assignment.custom, assignment.value, wire) &&
        wire.SerializeToString(&encoded))
      bytes += encoded;
  }
  return bytes;
}

void decode_options(File& file) {
  const Symbols symbols(file);
  for_each_option_list(file, [&](Options& options, OptionSite site) {
    if (options.empty() || !options.front().name.empty()) return;
    Options named;
    UnknownFieldSet wire;
    const Message* type = options_type(site, symbols);
    if (type && wire.ParseFromString(options.front().value.text)) {
      const Value decoded = Decoder(symbols).message(*type, wire, 0);
      for (const Value& member : decoded.items) {
        std::string name = member.key;
        if (name.starts_with('[')) name = "(" + name.substr(1, name.size() - 2) + ")";
        for (const Value& item : items_of(member)) named.push_back({name, item});
      }
    }
    named.insert(named.end(), options.begin() + 1, options.end());
    options = std::move(named);
  });
}

}  // namespace cadastre::proto
