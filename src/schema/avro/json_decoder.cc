#include "schema/avro/json_decoder.h"

#include <charconv>
#include <cmath>

#include "schema/avro/defaults.h"
#include "schema/avro/message.h"
#include "schema/avro/numbers.h"

namespace cadastre::avro {
namespace {

class JsonDecoder {
 public:
  explicit JsonDecoder(std::string_view bytes)
      : in_(bytes), longest_output_((64 << 20) + 64 * bytes.size()) {
    out_.reserve(2 * bytes.size());
  }

  Result<std::string> run(const Resolution& resolution) {
    if (!read(resolution) || !in_.finish()) return in_.error();
    return std::move(out_);
  }

 private:
  bool read(const Resolution& resolution) {
    if (!resolution.obstacle.empty()) return in_.fail(resolution.obstacle);
    if (out_.size() > longest_output_)
      return in_.fail(
          "as JSON, the data passes the limit of 64 MiB plus 64 bytes for each of its bytes");
    if (resolution.reader_branch >= 0) return read_as_branch(resolution);
    size_t index = 0;
    switch (resolution.writer->kind) {
      case Kind::kNull:
        out_ += "null";
        return true;
      case Kind::kBoolean: {
        bool value = false;
        if (!in_.read_bool(value)) return false;
        out_ += value ? "true" : "false";
        return true;
      }
      case Kind::kInt:
      case Kind::kLong:
        return read_integer(resolution);
      case Kind::kFloat:
        return read_real<float>(resolution.reader->kind);
      case Kind::kDouble:
        return read_real<double>(resolution.reader->kind);
      case Kind::kBytes:
      case Kind::kString:
      case Kind::kFixed:
        return read_text(resolution);
      case Kind::kEnum:
        if (!resolution.read_symbol(in_, index)) return false;
        append_quoted(out_, resolution.reader->symbols[index]);
        return true;
      case Kind::kUnion:
        return in_.read_index(resolution.branches.size(), "branch", index) &&
               read(*resolution.branches[index]);
      case Kind::kArray:
      case Kind::kMap:
        return read_blocks(resolution);
      case Kind::kRecord:
        return in_.enter() && read_record(resolution) && in_.leave();
    }
    return false;
  }

  bool read_as_branch(const Resolution& resolution) {
    const Type& branch = *resolution.inner->reader;
    if (branch.kind == Kind::kNull) return read(*resolution.inner);
    append_quoted(out_ += '{', branch.label());
    out_ += ':';
    if (!read(*resolution.inner)) return false;
    out_ += '}';
    return true;
  }

  // The shortest digits that read back as the same number.
  template <typename Number>
  void print(Number number) {
    if (!std::isfinite(number)) return java_double(number).dump_to(out_);
    char buffer[32];
    const std::string_view digits(buffer, std::to_chars(buffer, std::end(buffer), number).ptr);
    out_ += digits;
    if (std::is_floating_point_v<Number> && digits.find_first_of(".e") == std::string_view::npos)
      out_ += ".0";
  }

  bool print_as(Kind kind, auto number) {
    if (kind == Kind::kFloat)
      print(static_cast<float>(number));
    else if (kind == Kind::kDouble)
      print(static_cast<double>(number));
    else
      print(number);
    return true;
  }

  bool read_integer(const Resolution& resolution) {
    int64_t number = 0;
    return (resolution.writer->kind == Kind::kInt ? in_.read_int(number) : in_.read_long(number)) &&
           print_as(resolution.reader->kind, number);
  }

  template <typename Real>
  bool read_real(Kind reader) {
    Real number = 0;
    return in_.read_raw(number) && print_as(reader, number);
  }

  bool read_text(const Resolution& resolution) {
    const Type& reader = *resolution.reader;
    std::string_view bytes;
    if (!(reader.kind == Kind::kFixed ? in_.read_fixed(reader.size, bytes) : in_.read_bytes(bytes)))
      return false;
    if (reader.kind != Kind::kString)
      append_quoted(out_, text_of_bytes(bytes));
    else if (in_.check_text(bytes))
      append_quoted(out_, bytes);
    else
      return false;
    return true;
  }

  bool read_blocks(const Resolution& resolution) {
    const bool is_map = resolution.writer->kind == Kind::kMap;
    out_ += is_map ? '{' : '[';
    const bool ok = in_.read_items([&](size_t index, size_t) {
      if (index > 0) out_ += ',';
      if (!is_map) return read(*resolution.inner) || in_.in_item(index);
      std::string_view key;
      if (!in_.read_string(key)) return false;
      append_quoted(out_, key);
      out_ += ':';
      return read(*resolution.inner) || in_.in_entry(key);
    });
    out_ += is_map ? '}' : ']';
    return ok;
  }

  bool read_record(const Resolution& resolution) {
    if (!in_.spend(resolution.writer->fields.size())) return false;
    const std::vector<Field>& fields = resolution.reader->fields;
    std::vector<std::string> members(resolution.in_reader_order ? 0 : fields.size());
    out_ += '{';
    for (const Resolution::FieldSource& source : resolution.fields) {
      if (source.target < 0) {
        if (!skip(*source.written->type, in_)) return in_.in_field(source.written->name);
        continue;
      }
      const size_t start = out_.size();
      if (source.target > 0) out_ += ',';
      append_quoted(out_, fields[source.target].name);
      out_ += ':';
      const auto read_value = [&] { return read(*source.value); };
      if (!(source.written ? read_value() : in_.read_from(source.default_bytes, read_value)))
        return in_.in_field(fields[source.target].name);
      if (members.empty()) continue;
      members[source.target].assign(out_, start);
      out_.resize(start);
    }
    for (const std::string& member : members) out_ += member;
    out_ += '}';
    return true;
  }

  Input in_;
  // Field names and defaults take no bytes of the message, yet are printed for every record.
  const size_t longest_output_;
  std::string out_;
};

}  // namespace

Result<std::string> decode_json(const Resolution& resolution, std::string_view bytes) {
  return JsonDecoder(bytes).run(resolution);
}

Result<std::string> decode_message(const Resolution& resolution, std::string_view bytes) {
  std::string storage;
  return decode_json(resolution, as_value(*resolution.writer, bytes, storage));
}

}  // namespace cadastre::avro
