#include "schema/avro/examples.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "schema/avro/defaults.h"
#include "schema/avro/json_decoder.h"
#include "schema/avro/json_encoder.h"
#include "schema/avro/message.h"

namespace cadastre::avro {
namespace {

constexpr int kMostDigits = 1000;

Error no_example(std::string reason) { return {ErrorCode::kInvalidData, std::move(reason)}; }

Json in_branch(const Type& branch, Json value) {
  if (branch.kind == Kind::kNull) return value;
  return Json::Object{{std::string(branch.label()), std::move(value)}};
}

// The unscaled digits of the decimal that shows the rule.
std::string decimal_digits(Rule rule, const Logical& reader, const Logical& writer) {
  if (rule == Rule::kDecimalPrecisionLowered) return std::string(reader.precision + 1, '9');
  return std::string("1234").substr(0, std::min(reader.precision, writer.precision));
}

// Big-endian two's complement, as a JSON string.
Json decimal_value(const Type& type, std::string_view digits) {
  std::string bytes(1, '\0');
  for (const char digit : digits) {
    int carry = digit - '0';
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, carry >>= 8) {
      carry += static_cast<unsigned char>(*byte) * 10;
      *byte = static_cast<char>(carry);
    }
    if (carry > 0 || (bytes[0] & 0x80) != 0) bytes.insert(0, 1, static_cast<char>(carry));
  }
  if (bytes.size() < type.size) bytes.insert(0, type.size - bytes.size(), '\0');
  return text_of_bytes(bytes);
}

std::string with_point(std::string digits, size_t scale) {
  if (scale == 0) return digits;
  if (digits.size() <= scale) digits.insert(0, scale + 1 - digits.size(), '0');
  return digits.insert(digits.size() - scale, ".");
}

// The start of 2024, or noon.
int64_t time_value(const Logical& logical) {
  const int64_t seconds = logical.family == Logical::Family::kTime ? 43'200 : 1'704'067'200;
  return seconds * 1'000'000'000 / logical.nanoseconds_per_unit;
}

bool is_decimal_rule(Rule rule) {
  return rule == Rule::kDecimalScaleChanged || rule == Rule::kDecimalPrecisionLowered;
}

}  // namespace

void ExampleMaker::illustrate(Trail trail, Finding& finding) {
  Result<Example> example = make(trail);
  if (example)
    finding.example = *std::move(example);
  else
    finding.why_no_example = std::move(example).error().message;
}

Result<Example> ExampleMaker::make(Trail trail) {
  TRY(spend(trail.size()));
  if (trail.size() > kDeepestData)
    return no_example("The difference lies too deep for an example.");
  Json value = TRY(culprit(trail.back()));
  std::string outcome = TRY(outcome_at(trail.back(), value));
  for (size_t i = trail.size() - 1; i-- > 0;) value = TRY(enclose(trail[i], std::move(value)));

  const Pair& root = *trail.front().pair;
  std::string bytes = TRY(encode_json(*root.writer, value));
  const Result<std::string> read = decode_json(*TRY(resolve(*root.reader, *root.writer)), bytes);
  if (outcome.starts_with("fails: ")) {
    if (read) return no_example("No record was found that the reader fails on.");
    // Name the place too, unless another difference stops the reader sooner.
    if (read.error().message.ends_with(outcome.substr(outcome.find(' ') + 1)))
      outcome = "fails: " + read.error().message;
  }
  make_message(*root.writer, bytes);
  return Example{value.dump(), std::move(bytes), std::move(outcome)};
}

// What the reader makes of the value at the place of the difference.
Result<std::string> ExampleMaker::outcome_at(const Hop& last, const Json& value) {
  const Type& reader = *last.pair->reader;
  const Type& writer = *last.pair->writer;
  const Rule rule = last.link.rule;
  const std::string bytes = TRY(encode_json(writer, value));
  const Result<std::string> read = decode_json(*TRY(resolve(reader, writer)), bytes);
  if (!read) return "fails: " + read.error().message;
  if (rule == Rule::kTimeTypeChanged)
    return fmt::format("reads {} as a {}, though it was written as a {}", *read,
                       reader.logical.name, writer.logical.name);
  if (rule == Rule::kAmbiguousAlias)
    return no_example("Readers disagree on which field to take; this one takes the first match.");
  if (!is_decimal_rule(rule)) return no_example("No record was found that the reader fails on.");
  const std::string digits = decimal_digits(rule, reader.logical, writer.logical);
  const std::string seen = with_point(digits, reader.logical.scale);
  if (rule == Rule::kDecimalScaleChanged)
    return fmt::format("reads {} where {} was written", seen,
                       with_point(digits, writer.logical.scale));
  return fmt::format("reads {}, which has more than its {} digits", seen, reader.logical.precision);
}

Result<Json> ExampleMaker::culprit(const Hop& last) {
  const Type& writer = *last.pair->writer;
  const Logical& read = last.pair->reader->logical;
  const Rule rule = last.link.rule;
  if (rule == Rule::kMissingEnumSymbols) return Json(writer.symbols[last.link.writer_index]);
  if (rule == Rule::kTimeTypeChanged) return Json(time_value(writer.logical));
  if (!is_decimal_rule(rule)) return any_value(writer);
  if (std::max(read.precision, writer.logical.scale) > kMostDigits)
    return no_example("The decimal has too many digits for an example.");
  TRY(spend(writer.size));
  return decimal_value(writer, decimal_digits(rule, read, writer.logical));
}

Result<Json> ExampleMaker::enclose(const Hop& hop, Json inner) {
  const Type& writer = *hop.pair->writer;
  if (hop.pair->is_choice()) return inner;
  switch (writer.kind) {
    case Kind::kUnion:
      return in_branch(*writer.branches[hop.link.writer_index], std::move(inner));
    case Kind::kArray:
      return Json(Json::Array{std::move(inner)});
    case Kind::kMap:
      return Json(Json::Object{{"key", std::move(inner)}});
    default:
      return any_record(writer, hop.link.writer_index, std::move(inner));
  }
}

Result<Json> ExampleMaker::any_value(const Type& type) {
  TRY(spend(1 + type.size));
  if (type.logical.nanoseconds_per_unit != 0) return Json(time_value(type.logical));
  if (type.logical.family == Logical::Family::kDecimal) return decimal_value(type, "1");
  switch (type.kind) {
    case Kind::kNull:
      return Json();
    case Kind::kBoolean:
      return Json(true);
    case Kind::kInt:
    case Kind::kLong:
      return Json(1);
    case Kind::kFloat:
    case Kind::kDouble:
      return Json(Json::Number{"1.5"});
    case Kind::kBytes:
    case Kind::kString:
      return Json(type.logical.name == "uuid" ? "00000000-0000-4000-8000-000000000000" : "a");
    case Kind::kFixed:
      return Json(std::string(type.size, 'a'));
    case Kind::kEnum:
      if (type.symbols.empty()) break;
      TRY(spend(type.symbols.front().size() / sizeof(Json)));
      return Json(type.symbols.front());
    case Kind::kArray:
      return Json(Json::Array());
    case Kind::kMap:
      return Json(Json::Object());
    case Kind::kUnion:
      return any_branch(type);
    case Kind::kRecord: {
      if (open_records_.size() >= kDeepestData / 4 || !open_records_.insert(&type).second) break;
      Result<Json> record = any_record(type);
      open_records_.erase(&type);
      return record;
    }
  }
  return no_example(fmt::format("No small value of {} exists to write.", describe(type)));
}

// Records come last, since they are larger and may never end.
Result<Json> ExampleMaker::any_branch(const Type& type) {
  if (type.index.find("null") >= 0) return Json();
  Error last = no_example("An empty union has no value to write.");
  for (const bool records : {false, true}) {
    for (const Type* branch : type.branches) {
      if ((branch->kind == Kind::kRecord) != records) continue;
      TRY(spend(branch->label().size() / sizeof(Json)));
      Result<Json> value = any_value(*branch);
      if (value) return in_branch(*branch, *std::move(value));
      last = std::move(value).error();
      TRY(spend(1));
    }
  }
  return last;
}

Result<Json> ExampleMaker::any_record(const Type& type, int given_field, Json given) {
  Json::Object members;
  for (const Field& field : type.fields) {
    TRY(spend(field.name.size() / sizeof(Json)));
    Json value;
    if (std::ssize(members) != given_field) value = TRY(any_value(*field.type));
    members.push_back({field.name, std::move(value)});
  }
  if (given_field >= 0) members[given_field].value = std::move(given);
  return Json(std::move(members));
}

bool ExampleMaker::afford_resolving(size_t bytes) {
  constexpr size_t kMostResolverBytes = 64 << 20;
  resolver_bytes_ += bytes;
  resolver_gave_up_ = resolver_bytes_ > kMostResolverBytes || deadline_.passed_now();
  return !resolver_gave_up_;
}

Result<const Resolution*> ExampleMaker::resolve(const Type& reader, const Type& writer) {
  const Resolution& resolution = resolver_.resolve(reader, writer);
  if (!resolver_gave_up_) return &resolution;
  TRY(spend(0));
  return no_example("The schemas are too large to run an example through.");
}

Result<void> ExampleMaker::spend(size_t values) {
  if (deadline_.passed()) return no_example("The time allowed for examples ran out.");
  if (values > values_left_) return no_example("The examples would grow too large.");
  values_left_ -= values;
  return {};
}

}  // namespace cadastre::avro
