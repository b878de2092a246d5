#include "schema/protobuf/compare.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <set>

#include "schema/finding_list.h"
#include "schema/protobuf/index.h"
#include "schema/protobuf/rules.h"
#include "schema/protobuf/wire_types.h"
#include "schema/schema.h"

namespace cadastre::proto {
namespace {

// A path through imported messages starts afresh past this length, or long chains would make
// quadratic text.
constexpr size_t kLongestImportedPath = 512;

enum class Kind { kScalar, kMessage, kMap };

Kind kind_of(const Field& field) {
  if (field.map_entry()) return Kind::kMap;
  return field.type.scalar != Scalar::kNone || field.type.enumeration ? Kind::kScalar
                                                                      : Kind::kMessage;
}

std::string_view message_name(const TypeName& type) {
  return type.message ? type.message->local_name() : type.name;
}

bool is_unresolved(const TypeName& type) {
  return type.scalar == Scalar::kNone && !type.message && !type.enumeration;
}

// Of a type that is not resolved, such as a map's value may be, only the name is known.
bool same_by_name_alone(const TypeName& a, const TypeName& b) {
  if (!is_unresolved(a) && !is_unresolved(b)) return false;
  const auto full_name = [](const TypeName& type) {
    const std::string name = type.absolute();
    return name.substr(name.starts_with('.') ? 1 : 0);
  };
  return a.name == b.name || full_name(a) == full_name(b);
}

std::string named(std::string_view name) { return fmt::format("\"{}\"", name); }

std::string child_path(std::string_view path, std::string_view step) {
  return fmt::format("{}/{}", path, step);
}

std::string field_path(std::string_view path, const Message& message, const Field& field) {
  if (field.oneof < 0) return fmt::format("{}/{}", path, field.number);
  return fmt::format("{}/{}/{}", path, message.oneofs[field.oneof].name, field.number);
}

// Two messages to compare, of which at least one is imported. The two files are a job too.
struct Job {
  // Another job that is broken if this one is, with the field to report it on, if there is one.
  struct User {
    Job* job;
    std::optional<Change> field;
  };
  const Message* reader = nullptr;
  const Message* writer = nullptr;
  std::string path;
  int line = 0;  // Of the field in the new file that leads here.
  std::vector<User> users;
  std::optional<Evidence> broken;
};

class Comparison {
 public:
  Comparison(const File& reader, const File& writer, const CompareOptions& options)
      : reader_(reader),
        writer_(writer),
        options_(options),
        backward_(options.direction == Direction::kBackward) {}

  Result<Differences> run() {
    job_ = &jobs_.emplace_back();
    if (reader_.package != writer_.package) {
      const auto shown = [](const File& file) {
        return file.package.empty() ? "absent" : named(file.package);
      };
      report(kPackageChanged, [&] {
        return Change{"#/", newer(reader_, writer_).package_place.line, "", shown(reader_),
                      shown(writer_)};
      });
    }
    compare_scopes(reader_, writer_, "#", 0);
    // A queue rather than recursion: a chain of imported messages can be of any length.
    for (size_t i = 1; i < jobs_.size() && !out_of_time(); ++i) {
      job_ = &jobs_[i];
      compare_messages(*job_->reader, *job_->writer, job_->path);
    }
    report_users_of_broken_jobs();
    if (out_of_time()) return comparison_timed_out();
    return Differences{findings_.take(), std::move(evidence_)};
  }

 private:
  // Two messages that are being compared.
  struct Pair {
    const Message& reader;
    const Message& writer;
    const std::string& path;
    Index<Field, int> read = by_number(reader.fields);
    Index<Field, int> written = by_number(writer.fields);
  };

  // `line` is that of the new side's scope.
  void compare_scopes(const Scope& reader, const Scope& writer, const std::string& path, int line) {
    const auto only_in = [&](const Rule& rule, const Definition& type) {
      report(rule, [&] {
        const bool is_new = type.file == &newer(reader_, writer_);
        return Change{child_path(path, type.name), is_new ? type.place.line : line,
                      named(type.name)};
      });
    };
    const auto read_messages = by_name(reader.messages);
    for (const Message& written : writer.messages) {
      if (written.is_map_entry || out_of_time()) continue;
      const Message* read = read_messages.find(written.name);
      if (!read) {
        only_in(kMessageRemoved, written);
        continue;
      }
      const std::string inner = child_path(path, written.name);
      const auto read_at = read - reader.messages.data();
      const auto written_at = &written - writer.messages.data();
      if (read_at != written_at) {
        report(kMessageMoved, [&] {
          return Change{inner, line_of(*read, written), named(written.name),
                        std::to_string(read_at), std::to_string(written_at)};
        });
      }
      if (job_ == &jobs_.front()) {
        compare_messages(*read, written, inner);
      } else {
        job_for(*read, written, inner, line).users.push_back({job_});
      }
    }
    const auto read_enums = by_name(reader.enums);
    for (const Enum& written : writer.enums) {
      if (const Enum* read = read_enums.find(written.name)) {
        compare_enums(*read, written, child_path(path, written.name), line);
      } else {
        only_in(kEnumRemoved, written);
      }
    }
    if (!options_.harmless_too) return;
    const auto written_messages = by_name(writer.messages);
    for (const Message& read : reader.messages)
      if (!read.is_map_entry && !written_messages.find(read.name)) only_in(kMessageAdded, read);
    const auto written_enums = by_name(writer.enums);
    for (const Enum& read : reader.enums)
      if (!written_enums.find(read.name)) only_in(kEnumAdded, read);
  }

  void compare_enums(const Enum& reader, const Enum& writer, const std::string& path, int line) {
    if (!in_own_files(reader, writer) && !compared_enums_.emplace(&reader, &writer).second) return;
    const auto change = [&](const EnumValue* read, const EnumValue* written) {
      const EnumValue& value = written ? *written : *read;
      const EnumValue* in_new = newer(read, written);
      const Definition& new_enum = newer(reader, writer);
      return Change{child_path(path, std::to_string(value.number)),
                    line_in(new_enum, in_new ? in_new->place : new_enum.place, line),
                    named(value.name)};
    };
    for_each_renumbered(reader, reader.values, writer, writer.values,
                        [&](const EnumValue& read, const EnumValue& written) {
                          report(kEnumConstNumberChanged, [&] {
                            return with_numbers(
                                change(&read, &written), read, written,
                                {.reader = &reader, .writer = &writer, .value = &written});
                          });
                        });
    if (!options_.harmless_too) return;
    const auto read_values = by_number(reader.values);
    const auto written_values = by_number(writer.values);
    for (const EnumValue& written : writer.values) {
      if (written_values.find(written.number) != &written) continue;  // An alias.
      const EnumValue* read = read_values.find(written.number);
      if (!read) {
        report(kEnumConstRemoved, [&] { return change(nullptr, &written); });
      } else if (read->name != written.name) {
        report(kEnumConstChanged,
               [&] { return with_names(change(read, &written), *read, written); });
      }
    }
    for (const EnumValue& read : reader.values)
      if (!written_values.find(read.number))
        report(kEnumConstAdded, [&] { return change(&read, nullptr); });
  }

  // Reserving the old number is how a user says that its loss is meant.
  template <typename Member>
  void for_each_renumbered(const Definition& reader, const std::vector<Member>& read_members,
                           const Definition& writer, const std::vector<Member>& written_members,
                           const auto& visit) const {
    if (options_.confluent_verdicts) return;
    const auto read_names = by_name(read_members);
    const auto written_names = by_name(written_members);
    const Reservations reserved(newer(reader, writer).reserved);
    for (const Member& written : written_members) {
      const Member* read = read_names.find(written.name);
      if (read && read->number != written.number && written_names.find(written.name) == &written &&
          !reserved.covers(backward_ ? written.number : read->number))
        visit(*read, written);
    }
  }

  void compare_messages(const Message& reader, const Message& writer, const std::string& path) {
    const Pair pair{reader, writer, path};
    for (const Field& written : writer.fields) {
      if (written.form == Form::kGroup || out_of_time()) continue;
      const Field* read = counterpart(pair.read, written);
      if (!read) {
        if (written.oneof < 0)
          report_field(written.label == Label::kRequired ? kRequiredFieldRemoved : kFieldRemoved,
                       pair, nullptr, &written);
      } else if (pair.written.find(written.number) == &written) {
        compare_fields(pair, *read, written);
      }
    }
    for (const Field& read : reader.fields)
      if (read.form != Form::kGroup && read.oneof < 0 && !counterpart(pair.written, read))
        report_field(read.label == Label::kRequired ? kRequiredFieldAdded : kFieldAdded, pair,
                     &read, nullptr);
    for_each_renumbered(reader, reader.fields, writer, writer.fields,
                        [&](const Field& read, const Field& written) {
                          report(kFieldNumberChanged, [&] {
                            Change change = field_change(pair, &read, &written);
                            change.path = field_path(path, writer, written);
                            return with_numbers(change, read, written, change.evidence);
                          });
                        });
    if (!reader.oneofs.empty() || !writer.oneofs.empty()) compare_oneofs(pair);
    compare_scopes(reader, writer, path, line_of(reader, writer));
  }

  // Groups are never compared.
  static const Field* counterpart(const Index<Field, int>& fields, const Field& field) {
    const Field* found = fields.find(field.number);
    return found && found->form != Form::kGroup ? found : nullptr;
  }

  void compare_fields(const Pair& pair, const Field& read, const Field& written) {
    if (read.name != written.name) {
      report(kFieldNameChanged,
             [&] { return with_names(field_change(pair, &read, &written), read, written); });
    }
    const Kind kind = kind_of(read);
    if (kind == Kind::kMap && kind_of(written) == Kind::kMap) {
      for (size_t i = 0; i < 2; ++i)
        compare_types(pair, read, written, read.map_entry()->fields[i],
                      written.map_entry()->fields[i]);
      return;
    }
    if (!compare_types(pair, read, written, read, written)) return;
    if (kind == Kind::kScalar && read.label != written.label && read.label != Label::kNone &&
        written.label != Label::kNone) {
      if (!is_text(read.type.scalar))
        return report_field(kFieldNumericLabelChanged, pair, &read, &written);
      report_field(kFieldStringOrBytesLabelChanged, pair, &read, &written);
    }
    if (written.repeated() && !read.repeated()) {
      report_field(kFieldRepeatedToSingular, pair, &read, &written);
    } else if (read.label == Label::kRequired && written.label != Label::kRequired) {
      report_field(kFieldOptionalToRequired, pair, &read, &written);
    }
  }

  // The parts are the fields themselves, or their maps' keys or values. Returns whether the types
  // are alike enough for the labels to matter.
  bool compare_types(const Pair& pair, const Field& read, const Field& written,
                     const Field& read_part, const Field& written_part) {
    const TypeName& to = read_part.type;
    const TypeName& from = written_part.type;
    if (same_by_name_alone(to, from)) return true;
    const Kind kind = kind_of(read_part);
    const Rule* broken = nullptr;
    if (kind != kind_of(written_part)) {
      broken = &kFieldKindChanged;
    } else if (kind == Kind::kScalar) {
      if (!same_encoding(to, from)) broken = &kFieldScalarKindChanged;
    } else if (message_name(to) != message_name(from)) {
      broken = &kFieldNamedTypeChanged;
    }
    if (broken) {
      report_field(*broken, pair, &read, &written);
      return false;
    }
    if (kind == Kind::kScalar && !holds(to, from))
      report_field(kFieldIntegerNarrowed, pair, &read, &written);

    if (needs_comparing(to.message, from.message)) {
      Change use = field_change(pair, &read, &written);
      use.read = use.written = named(to.message->local_name());
      Job& job = job_for(*to.message, *from.message, use.path, use.line);
      job.users.push_back({job_, std::move(use)});
    } else if (needs_comparing(to.enumeration, from.enumeration)) {
      const Change use = field_change(pair, &read, &written);
      compare_enums(*to.enumeration, *from.enumeration, use.path, use.line);
    }
    return true;
  }

  // The two files' own types are compared where they are defined.
  bool needs_comparing(const Definition* reader, const Definition* writer) const {
    return reader && writer && reader != writer && !in_own_files(*reader, *writer) &&
           reader->local_name() == writer->local_name();
  }

  bool in_own_files(const Definition& reader, const Definition& writer) const {
    return reader.file == &reader_ && writer.file == &writer_;
  }

  void compare_oneofs(const Pair& pair) {
    const auto read_oneofs = by_name(pair.reader.oneofs);
    const auto written_members = oneof_members(pair.writer);
    for (size_t i = 0; i < written_members.size(); ++i) {
      const Oneof& oneof = pair.writer.oneofs[i];
      bool survives = read_oneofs.find(oneof.name) != nullptr;
      if (!survives) report(kOneofRemoved, [&] { return oneof_change(pair, oneof, !backward_); });
      for (const Field* written : written_members[i])
        survives = survives || counterpart(pair.read, *written);
      for (const Field* written : written_members[i]) {
        if (!survives || written->form == Form::kGroup) continue;
        const Field* read = counterpart(pair.read, *written);
        if (!read) {
          report_field(kOneofFieldRemoved, pair, nullptr, written);
        } else if (read->oneof < 0) {
          report_field(kOneofFieldMovedToTopLevel, pair, read, written);
        }
      }
    }
    const auto written_oneofs = by_name(pair.writer.oneofs);
    const auto read_members = oneof_members(pair.reader);
    for (size_t i = 0; i < read_members.size(); ++i) {
      const Oneof& oneof = pair.reader.oneofs[i];
      const bool is_added = !written_oneofs.find(oneof.name);
      if (is_added) report(kOneofAdded, [&] { return oneof_change(pair, oneof, backward_); });
      check_members(pair, oneof, read_members[i], is_added);
    }
  }

  // A reader's oneof must not hold two fields that the writer can set together.
  void check_members(const Pair& pair, const Oneof& oneof, const std::vector<const Field*>& members,
                     bool is_added) {
    std::vector<const Field*> plain;
    std::vector<const Field*> one_per_oneof;
    for (const Field* read : members) {
      if (read->form == Form::kGroup) continue;
      const Field* written = counterpart(pair.written, *read);
      if (!is_added && (!written || written->oneof < 0))
        report_field(kOneofFieldAdded, pair, read, written);
      if (!written || pair.read.find(read->number) != read) continue;
      if (written->oneof < 0) {
        plain.push_back(written);
      } else if (one_per_oneof.empty() || one_per_oneof.front()->oneof != written->oneof) {
        one_per_oneof.push_back(written);
      }
    }
    const Rule& rule = plain.size() > 1 ? kMultipleFieldsMovedToOneof : kFieldMovedToExistingOneof;
    std::vector<const Field*> rivals = std::move(plain);
    rivals.insert(rivals.end(), one_per_oneof.begin(), one_per_oneof.end());
    if (rivals.size() < 2) return;
    report(rule, [&] {
      Change change = oneof_change(pair, oneof, backward_);
      change.name = named(rivals[0]->name) + " and " + named(rivals[1]->name);
      change.evidence = {&pair.reader, &pair.writer, rivals[0], pair.read.find(rivals[0]->number),
                         rivals[1]};
      return change;
    });
  }

  Job& job_for(const Message& reader, const Message& writer, const std::string& path, int line) {
    Job*& job = jobs_by_pair_[{&reader, &writer}];
    if (!job) {
      const bool too_long = path.size() > kLongestImportedPath;
      job = &jobs_.emplace_back(
          Job{&reader, &writer, too_long ? child_path("#", writer.full_name) : path, line});
    }
    return *job;
  }

  void report_users_of_broken_jobs() {
    for (size_t i = 0; i < broken_jobs_.size() && !out_of_time(); ++i) {
      Job& broken = *broken_jobs_[i];
      for (Job::User& user : broken.users) {
        job_ = user.job;
        mark_broken(*broken.broken);
        if (!user.field) continue;
        user.field->evidence = *broken.broken;
        if (findings_.admits(true)) add_finding(kImportedTypeChanged, *user.field);
      }
    }
  }

  void mark_broken(const Evidence& evidence) {
    if (!job_->broken) broken_jobs_.push_back(job_);
    if (!job_->broken || !job_->broken->writer) job_->broken = evidence;
  }

  // Describing a change.

  template <typename Side>
  const Side& newer(const Side& reader, const Side& writer) const {
    return backward_ ? reader : writer;
  }

  int line_in(const Definition& owner, Place place, int if_imported) const {
    return owner.file == &newer(reader_, writer_) ? place.line : if_imported;
  }

  int line_of(const Message& reader, const Message& writer) const {
    const Message& message = newer(reader, writer);
    return line_in(message, message.place, job_->line);
  }

  Change field_change(const Pair& pair, const Field* read, const Field* written) const {
    const Field* in_new = newer(read, written);
    const Field& field = in_new ? *in_new : *(read ? read : written);
    const Message& new_message = newer(pair.reader, pair.writer);
    return {read ? field_path(pair.path, pair.reader, *read)
                 : field_path(pair.path, pair.writer, *written),
            line_in(new_message, in_new ? in_new->place : new_message.place, job_->line),
            named(field.name),
            read ? read->described_type() : "",
            written ? written->described_type() : "",
            {&pair.reader, &pair.writer, written, read}};
  }

  Change oneof_change(const Pair& pair, const Oneof& oneof, bool is_in_new) const {
    const Message& new_message = newer(pair.reader, pair.writer);
    return {child_path(pair.path, oneof.name),
            line_in(new_message, is_in_new ? oneof.place : new_message.place, job_->line),
            named(oneof.name)};
  }

  static Change with_names(Change change, const auto& read, const auto& written) {
    change.read = named(read.name);
    change.written = named(written.name);
    return change;
  }

  static Change with_numbers(Change change, const auto& read, const auto& written,
                             const Evidence& evidence) {
    change.read = std::to_string(read.number);
    change.written = std::to_string(written.number);
    change.evidence = evidence;
    return change;
  }

  void report_field(const Rule& rule, const Pair& pair, const Field* read, const Field* written) {
    report(rule, [&] { return field_change(pair, read, written); });
  }

  // Most differences are not asked for, so `describe` is called only for those that are.
  void report(const Rule& rule, const auto& describe) {
    if (rule.verdict == Verdict::kHarmless && !options_.harmless_too) return;
    if (rule.verdict == Verdict::kBreaksData && options_.confluent_verdicts) return;
    const bool breaking = rule.verdict != Verdict::kHarmless;
    if (findings_.admits(breaking))
      add_finding(rule, describe());
    else if (breaking)
      mark_broken({});
  }

  void add_finding(const Rule& rule, const Change& change) {
    const Evidence evidence = rule.why_no_example.empty() ? change.evidence : Evidence();
    if (rule.verdict != Verdict::kHarmless) mark_broken(evidence);
    findings_.add(finding_of(rule, change, options_));
    evidence_.push_back(evidence);
  }

  bool out_of_time() const { return deadline_.passed(); }

  const File& reader_;
  const File& writer_;
  const CompareOptions& options_;
  const bool backward_;
  const Deadline deadline_ = options_.deadline;

  std::deque<Job> jobs_;
  Job* job_ = nullptr;  // The one under way.
  std::map<std::pair<const Message*, const Message*>, Job*> jobs_by_pair_;
  std::vector<Job*> broken_jobs_;
  std::set<std::pair<const Enum*, const Enum*>> compared_enums_;
  FindingList findings_;
  std::vector<Evidence> evidence_;
};

}  // namespace

Result<Differences> compare(const File& reader, const File& writer, const CompareOptions& options) {
  return Comparison(reader, writer, options).run();
}

}  // namespace cadastre::proto
