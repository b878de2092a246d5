#include "schema/protobuf/builtins.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>

#include "schema/protobuf/from_descriptor.h"
#include "schema/protobuf/index.h"
#include "schema/protobuf/parser.h"
#include "schema/protobuf/symbols.h"

namespace cadastre::proto {
namespace {

struct BuiltinSource {
  std::string_view path;
  std::string_view text = {};  // Follows the syntax line. Empty if libprotobuf has the file.
};

// Each file comes after those that it imports.
constexpr BuiltinSource kGoogleProtobuf[] = {
    {"google/protobuf/descriptor.proto"},
    {"google/protobuf/any.proto"},
    {"google/protobuf/source_context.proto"},
    {"google/protobuf/type.proto"},
    {"google/protobuf/api.proto"},
    {"google/protobuf/duration.proto"},
    {"google/protobuf/empty.proto"},
    {"google/protobuf/field_mask.proto"},
    {"google/protobuf/struct.proto"},
    {"google/protobuf/timestamp.proto"},
    {"google/protobuf/wrappers.proto"},
};

constexpr BuiltinSource kGoogleType[] = {
    {"google/type/calendar_period.proto", R"(package google.type;
      enum CalendarPeriod { CALENDAR_PERIOD_UNSPECIFIED = 0; DAY = 1; WEEK = 2; FORTNIGHT = 3;
        MONTH = 4; QUARTER = 5; HALF = 6; YEAR = 7; })"},
    {"google/type/color.proto", R"(package google.type; import "google/protobuf/wrappers.proto";
      message Color { float red = 1; float green = 2; float blue = 3;
        .google.protobuf.FloatValue alpha = 4; })"},
    {"google/type/date.proto", R"(package google.type;
      message Date { int32 year = 1; int32 month = 2; int32 day = 3; })"},
    {"google/type/datetime.proto", R"(package google.type; import "google/protobuf/duration.proto";
      message DateTime { int32 year = 1; int32 month = 2; int32 day = 3; int32 hours = 4;
        int32 minutes = 5; int32 seconds = 6; int32 nanos = 7;
        oneof time_offset { .google.protobuf.Duration utc_offset = 8; TimeZone time_zone = 9; } }
      message TimeZone { string id = 1; string version = 2; })"},
    {"google/type/dayofweek.proto", R"(package google.type;
      enum DayOfWeek { DAY_OF_WEEK_UNSPECIFIED = 0; MONDAY = 1; TUESDAY = 2; WEDNESDAY = 3;
        THURSDAY = 4; FRIDAY = 5; SATURDAY = 6; SUNDAY = 7; })"},
    {"google/type/decimal.proto", R"(package google.type; message Decimal { string value = 1; })"},
    {"google/type/expr.proto", R"(package google.type;
      message Expr { string expression = 1; string title = 2; string description = 3;
        string location = 4; })"},
    {"google/type/fraction.proto", R"(package google.type;
      message Fraction { int64 numerator = 1; int64 denominator = 2; })"},
    {"google/type/interval.proto", R"(package google.type; import "google/protobuf/timestamp.proto";
      message Interval { .google.protobuf.Timestamp start_time = 1;
        .google.protobuf.Timestamp end_time = 2; })"},
    {"google/type/latlng.proto", R"(package google.type;
      message LatLng { double latitude = 1; double longitude = 2; })"},
    {"google/type/money.proto", R"(package google.type;
      message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; })"},
    {"google/type/month.proto", R"(package google.type;
      enum Month { MONTH_UNSPECIFIED = 0; JANUARY = 1; FEBRUARY = 2; MARCH = 3; APRIL = 4; MAY = 5;
        JUNE = 6; JULY = 7; AUGUST = 8; SEPTEMBER = 9; OCTOBER = 10; NOVEMBER = 11;
        DECEMBER = 12; })"},
    {"google/type/phone_number.proto", R"(package google.type;
      message PhoneNumber { message ShortCode { string region_code = 1; string number = 2; }
        oneof kind { string e164_number = 1; ShortCode short_code = 2; } string extension = 3; })"},
    {"google/type/postal_address.proto", R"(package google.type;
      message PostalAddress { int32 revision = 1; string region_code = 2; string language_code = 3;
        string postal_code = 4; string sorting_code = 5; string administrative_area = 6;
        string locality = 7; string sublocality = 8; repeated string address_lines = 9;
        repeated string recipients = 10; string organization = 11; })"},
    {"google/type/quaternion.proto", R"(package google.type;
      message Quaternion { double x = 1; double y = 2; double z = 3; double w = 4; })"},
    {"google/type/timeofday.proto", R"(package google.type;
      message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3;
        int32 nanos = 4; })"},
};

constexpr BuiltinSource kConfluent[] = {
    {"confluent/meta.proto", R"(package confluent; import "google/protobuf/descriptor.proto";
      message Meta { string doc = 1; map<string, string> params = 2; repeated string tags = 3;
        repeated .confluent.Rule rules = 4; }
      message Rule { string name = 1; string doc = 2; string expr = 3; string sql = 4; }
      extend .google.protobuf.FileOptions { .confluent.Meta file_meta = 1088; }
      extend .google.protobuf.MessageOptions { .confluent.Meta message_meta = 1088; }
      extend .google.protobuf.FieldOptions { .confluent.Meta field_meta = 1088; }
      extend .google.protobuf.EnumOptions { .confluent.Meta enum_meta = 1088; }
      extend .google.protobuf.EnumValueOptions { .confluent.Meta enum_value_meta = 1088; })"},
    {"confluent/type/decimal.proto", R"(package confluent.type;
      message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; })"},
    {"confluent/type/variant.proto", R"(package confluent.type;
      message Variant { bytes metadata = 1; bytes value = 2; })"},
};

// Clients are often newer than our libprotobuf, and this option marks a field as sensitive.
void declare_debug_redact(File& file) {
  for (Message& message : file.messages) {
    if (message.name != "FieldOptions" || by_name(message.fields).find("debug_redact")) continue;
    message.fields.push_back({.name = "debug_redact",
                              .number = 16,
                              .label = Label::kOptional,
                              .type = {.name = "bool", .scalar = Scalar::kBool}});
  }
}

std::unique_ptr<File> read(const BuiltinSource& source) {
  if (!source.text.empty())
    return parse_file(fmt::format("syntax = \"proto3\"; {}", source.text), 8).value();
  google::protobuf::FileDescriptorProto descriptor;
  google::protobuf::DescriptorPool::generated_pool()
      ->FindFileByName(std::string(source.path))
      ->CopyTo(&descriptor);
  std::unique_ptr<File> file = from_descriptor(descriptor, KeepOptions::kNo).value();
  declare_debug_redact(*file);
  return file;
}

std::vector<Reference> build(std::span<const BuiltinSource> sources) {
  std::vector<Reference> files;
  for (const BuiltinSource& source : sources) {
    std::unique_ptr<File> file = read(source);
    link(*file, files).value();
    files.push_back({std::string(source.path), std::move(file)});
  }
  return files;
}

template <const auto& kSources>
std::span<const Reference> family() {
  // While a family is being built, its own files find their names among their references.
  thread_local bool building = false;
  if (building) return {};
  building = true;
  static const std::vector<Reference> files = build(kSources);
  building = false;
  return files;
}

struct Family {
  std::string_view package;
  std::span<const BuiltinSource> sources;
  std::span<const Reference> (*files)();
};

constexpr Family kFamilies[] = {
    {"google.protobuf.", kGoogleProtobuf, family<kGoogleProtobuf>},
    {"google.type.", kGoogleType, family<kGoogleType>},
    {"confluent.", kConfluent, family<kConfluent>},
};

const Family* family_with(std::string_view path) {
  for (const Family& family : kFamilies)
    if (std::ranges::count(family.sources, path, &BuiltinSource::path) > 0) return &family;
  return nullptr;
}

}  // namespace

bool is_builtin_path(std::string_view path) { return family_with(path) != nullptr; }

const Reference* builtin_file(std::string_view path) {
  if (const Family* family = family_with(path)) {
    for (const Reference& file : family->files())
      if (file.path == path) return &file;
  }
  return nullptr;
}

std::span<const Reference> builtin_files_defining(std::string_view full_name) {
  for (const Family& family : kFamilies)
    if (full_name.starts_with(family.package)) return family.files();
  return {};
}

}  // namespace cadastre::proto
