#include "schema/protobuf/examples.h"

#include <fmt/core.h>
#include <google/protobuf/message.h>

#include "schema/protobuf/json_mapping.h"
#include "schema/protobuf/pool.h"
#include "schema/protobuf/routes.h"
#include "schema/protobuf/samples.h"

namespace cadastre::proto {
namespace {

namespace pb = google::protobuf;
using pb::FieldDescriptor;
using Record = std::unique_ptr<pb::Message>;

// How many fields of a field's message are tried, one at a time.
constexpr int kMostMembers = 64;

constexpr std::string_view kOutOfTime = "The time for finding examples ran out.";
constexpr std::string_view kNotInBytes =
    "The change is to a name or a rule that no record's bytes can show.";
constexpr std::string_view kNoRoute =
    "No message that both schemas have was found to hold this type.";
constexpr std::string_view kAllRead =
    "Every record that was tried reads back with the same values; code that depends on the type or "
    "its JSON form may still break.";

const FieldDescriptor* field_of(const pb::Message& record, int number) {
  return record.GetDescriptor()->FindFieldByNumber(number);
}

std::vector<std::string> values_if_present(const pb::Message& record, const Field* field) {
  const FieldDescriptor* descriptor = field ? field_of(record, field->number) : nullptr;
  return descriptor ? values_of(record, *descriptor) : std::vector<std::string>();
}

// Empty if the field holds no value with a name.
std::string enum_name(const pb::Message& record, const FieldDescriptor& field) {
  const std::vector<std::string> numbers = values_of(record, field);
  const pb::EnumValueDescriptor* value =
      numbers.empty() ? nullptr : field.enum_type()->FindValueByNumber(std::stoi(numbers.back()));
  return value ? value->name() : "";
}

// Looks for a record that shows one difference.
class Search {
 public:
  Search(const pb::Message& reader, const pb::Message& writer, std::vector<int> route,
         const Evidence& evidence, const Deadline& deadline)
      : reader_(reader),
        writer_(writer),
        route_(std::move(route)),
        evidence_(evidence),
        deadline_(deadline) {}

  std::optional<Example> run() {
    if (evidence_.value) return with_enum_value();
    if (evidence_.read && evidence_.read->label == Label::kRequired)
      if (auto example = without_the_field()) return example;
    if (!evidence_.written) return std::nullopt;
    for (int member = 0; member < members_to_try(); ++member) {
      for (const Sample sample : {Sample::kFirst, Sample::kSecond, Sample::kLargest}) {
        if (deadline_.passed_now()) return std::nullopt;
        if (auto example = with_sample(sample, member)) return example;
      }
    }
    return std::nullopt;
  }

 private:
  // Each gets the innermost message of the route.
  using Fill = std::function<bool(pb::Message& written)>;
  using Misread = std::function<bool(const pb::Message& read, const pb::Message& written)>;

  int members_to_try() const {
    const Message* entry = evidence_.written->map_entry();
    const Message* type = (entry ? entry->fields[1] : *evidence_.written).type.message;
    return type ? std::clamp(static_cast<int>(type->fields.size()), 1, kMostMembers) : 1;
  }

  std::optional<Example> with_enum_value() {
    const int number = route_.back();
    route_.pop_back();
    const auto enum_field = [&](const pb::Message& record) {
      const FieldDescriptor* field = field_of(record, number);
      return field && field->enum_type() ? field : nullptr;
    };
    return confirmed(
        [&](pb::Message& written) {
          const FieldDescriptor* field = enum_field(written);
          if (!field || !field->enum_type()->FindValueByNumber(evidence_.value->number))
            return false;
          add_enum_value(written, *field, evidence_.value->number);
          return true;
        },
        [&](const pb::Message& read, const pb::Message& written) {
          const FieldDescriptor* field = enum_field(read);
          return field && enum_name(read, *field) != enum_name(written, *enum_field(written));
        });
  }

  std::optional<Example> without_the_field() const {
    return confirmed([](pb::Message&) { return true; },
                     [&](const pb::Message& read, const pb::Message&) {
                       return values_if_present(read, evidence_.read).empty();
                     });
  }

  std::optional<Example> with_sample(Sample sample, int member) const {
    return confirmed(
        [&](pb::Message& written) {
          for (const Field* wanted : {evidence_.written, evidence_.rival}) {
            if (!wanted) continue;
            const FieldDescriptor* field = field_of(written, wanted->number);
            if (!field) return false;
            add_sample(written, *field, sample, member);
            if (field->is_repeated() && !field->is_map())
              add_sample(written, *field, Sample::kSecond, member);
          }
          return true;
        },
        [&](const pb::Message& read, const pb::Message& written) {
          return values_if_present(read, evidence_.read) !=
                     values_if_present(written, evidence_.written) ||
                 values_if_present(read, evidence_.rival) !=
                     values_if_present(written, evidence_.rival);
        });
  }

  std::optional<Example> confirmed(const Fill& fill, const Misread& misread) const {
    const Record written(writer_.New());
    pb::Message* inner = written.get();
    for (const int number : route_) {
      const FieldDescriptor* field = field_of(*inner, number);
      if (!field || !field->message_type()) return std::nullopt;
      inner = &add_message(*inner, *field);
    }
    if (!fill(*inner)) return std::nullopt;
    fill_required(*written);
    if (!check_whole(*written)) return std::nullopt;

    Example example{.bytes = to_bytes(*written)};
    const Record read(reader_.New());
    const bool parses = read->ParsePartialFromString(example.bytes);
    if (parses) {
      const pb::Message* read_inner = follow_route(*read);
      const pb::Message* written_inner = follow_route(*written);
      if (!read_inner || !written_inner || !misread(*read_inner, *written_inner))
        return std::nullopt;
    }
    // Zero is not written, so an enum's would not show in the JSON.
    const bool with_defaults = evidence_.value && evidence_.value->number == 0;
    const auto json = to_json(*written, with_defaults);
    if (!json) return std::nullopt;
    example.json = *json;
    if (!parses) {
      example.outcome = "fails: the bytes do not parse as " + read->GetTypeName();
    } else if (!read->IsInitialized()) {
      example.outcome = "fails: required fields are missing: " + read->InitializationErrorString();
    } else {
      const auto seen = to_json(*read, with_defaults);
      if (!seen) return std::nullopt;
      example.outcome = "reads " + *seen;
    }
    return example;
  }

  const pb::Message* follow_route(const pb::Message& record) const {
    const pb::Message* inner = &record;
    for (const int number : route_) {
      const FieldDescriptor* field = field_of(*inner, number);
      if (!field || !field->message_type()) return nullptr;
      const pb::Reflection& reflection = *inner->GetReflection();
      if (field->is_repeated() && reflection.FieldSize(*inner, field) == 0) return nullptr;
      inner = field->is_repeated() ? &reflection.GetRepeatedMessage(*inner, field, 0)
                                   : &reflection.GetMessage(*inner, field);
    }
    return inner;
  }

  const pb::Message& reader_;
  const pb::Message& writer_;
  std::vector<int> route_;
  const Evidence& evidence_;
  const Deadline& deadline_;
};

class Examples {
 public:
  Examples(const ProtobufSchema& reader, const ProtobufSchema& writer, Deadline deadline)
      : reader_(reader), writer_(writer), deadline_(deadline) {}

  // Returns why there is none, or nothing.
  std::string find(const Evidence& evidence, std::optional<Example>& example) {
    if (!evidence.writer) return std::string(kNotInBytes);
    if (deadline_.passed_now()) return std::string(kOutOfTime);
    const auto read_pool = reader_.pool();
    const auto written_pool = writer_.pool();
    if (!read_pool || !written_pool)
      return "No record can be tried: " + (read_pool ? written_pool : read_pool).error().message;
    if (!routes_) routes_.emplace(*reader_.file(), *writer_.file());
    const std::optional<Route> route = routes_->to(*evidence.reader, *evidence.writer);
    if (!route) return std::string(kNoRoute);

    const pb::LogSilencer silence;
    example =
        Search(*(*read_pool)->prototype(*route->reader),
               *(*written_pool)->prototype(*route->writer), route->fields, evidence, deadline_)
            .run();
    if (!example) return std::string(deadline_.passed_now() ? kOutOfTime : kAllRead);
    if (route->writer != writer_.file()->messages.data())
      example->outcome += fmt::format(" (the record's type is {})", route->writer->full_name);
    return {};
  }

 private:
  const ProtobufSchema& reader_;
  const ProtobufSchema& writer_;
  const Deadline deadline_;
  std::optional<Routes> routes_;
};

}  // namespace

void add_examples(const ProtobufSchema& reader, const ProtobufSchema& writer, Deadline deadline,
                  Differences& differences) {
  Examples examples(reader, writer, deadline);
  for (size_t i = 0; i < differences.findings.size(); ++i) {
    Finding& finding = differences.findings[i];
    if (finding.breaking && finding.why_no_example.empty())
      finding.why_no_example = examples.find(differences.evidence[i], finding.example);
  }
}

}  // namespace cadastre::proto
