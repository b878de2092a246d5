#include "registry/transfer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_fields.h"
#include "base/try.h"
#include "registry/names.h"
#include "registry/records.h"
#include "registry/registries.h"

namespace cadastre::registry {
namespace {

constexpr std::string_view kFormat = "cadastre-export";
constexpr int kFormatVersion = 1;

Result<void> read_header(const Json& header, std::vector<Change>& changes) {
  if (*header.find("format") != kFormat || TRY(int_member(header, "version")) != kFormatVersion)
    return Error{ErrorCode::kBadInput, fmt::format("This server reads version {} of the format {}.",
                                                   kFormatVersion, kFormat)};
  for (const Json::Member& highest : TRY(object_member(header, "maxIds"))) {
    const int id = TRY(int_member(Json::Object{highest}, highest.key)).value_or(0);
    changes.emplace_back(HighestIdChange{TRY(parse_context(highest.key)), id});
  }
  return {};
}

Result<void> read_line(std::string_view text, std::vector<Change>& changes) {
  const Json line = TRY(parse_json(text));
  if (line.find("format")) return read_header(line, changes);
  if (line.find("end")) return {};
  const Json* key = member(line, "key");
  const Json* value = member(line, "value");
  if (!key || !value) return Error{ErrorCode::kBadInput, "A record needs a key and a value."};
  const Json* time = line.find("ts");
  Change change = TRY(decode_change(*key, value, time ? time->to_integer().value_or(0) : 0));
  if (key_of(change, {}).empty())
    return Error{ErrorCode::kBadInput, "An export holds no record of this key type."};
  changes.push_back(std::move(change));
  return {};
}

// Whether the catalog lacks what a change says; a conflict if it says otherwise.
class Novelty {
 public:
  explicit Novelty(const Catalog& catalog) : catalog_(catalog) {}

  Result<bool> operator()(const VersionChange& change) const {
    const Version& given = *change.version;
    const std::string name =
        fmt::format("Version {} of subject {}", given.number, quote(given.subject));
    if (const VersionPtr present = catalog_.version(given.subject, given.number, true)) {
      if (present->id != given.id)
        return conflict(fmt::format("{} has id {} here, not {}.", name, present->id, given.id));
      if (*present->content != *given.content) return conflict(name + " is another schema here.");
      if (present->deleted != given.deleted)
        return conflict(name + (present->deleted ? " is soft-deleted here." : " is live here."));
      return false;
    }
    const Context* context = catalog_.contexts().find(context_of(given.subject));
    const VersionPtr holder = context ? context->holder(given.id) : nullptr;
    if (!holder || *holder->content == *given.content) return true;
    return conflict(
        fmt::format("{} has id {}, which stands for another schema here: version {} of {}.", name,
                    given.id, holder->number, quote(holder->subject)));
  }

  Result<bool> operator()(const ConfigChange& change) const {
    const ConfigPtr* present = catalog_.configs().find(change.scope);
    if (!present || **present == *change.config) return !present;
    return conflict(fmt::format("The config of {} is {} here, not {}.", name_of_scope(change.scope),
                                (*present)->json().dump(), change.config->json().dump()));
  }

  Result<bool> operator()(const ModeChange& change) const {
    const Mode* present = catalog_.modes().find(change.scope);
    if (!present || *present == change.mode) return !present;
    return conflict(fmt::format("The mode of {} is {} here, not {}.", name_of_scope(change.scope),
                                name_of(*present), name_of(*change.mode)));
  }

  Result<bool> operator()(const ContextChange& change) const {
    const Context* context = catalog_.contexts().find(change.context);
    return !context || !context->has_record;
  }

  Result<bool> operator()(const HighestIdChange& change) const {
    const Context* context = catalog_.contexts().find(change.context);
    return change.id > (context ? context->highest_id : 0);
  }

  Result<bool> operator()(const AssociationChange& change) const {
    const Association& given = *change.association;
    for (const AssociationPtr& present :
         catalog_.associations(Catalog::AssociationIndex::kResourceName, given.resource_name)) {
      if (*present == given) return false;
      if (present->resource_namespace == given.resource_namespace &&
          present->resource_type == given.resource_type && present->role == given.role)
        return conflict(fmt::format("The resource {} has another association here.",
                                    quote(given.resource_name)));
    }
    return true;
  }

  Result<bool> operator()(const auto&) const { return false; }

 private:
  static Error conflict(std::string sentence) {
    return {ErrorCode::kConflict, std::move(sentence)};
  }
  static std::string name_of_scope(std::string_view scope) {
    return scope.empty() ? "the top level" : quote(scope);
  }

  const Catalog& catalog_;
};

}  // namespace

std::string export_lines(const Catalog& catalog) {
  Json::Object highest_ids;
  for (const auto& [name, context] : catalog.contexts())
    if (context.highest_id > 0) highest_ids.push_back({name, context.highest_id});
  std::string lines =
      Json(Json::Object{{"format", kFormat}, {"version", kFormatVersion}, {"maxIds", highest_ids}})
          .dump();
  size_t count = 0;
  for_each_entry(catalog, [&](const Change& change) {
    const auto* put = std::get_if<VersionChange>(&change);
    const Record record = encode_change(change, {}, put ? put->version->timestamp_ms : 0);
    lines += fmt::format("\n{{\"key\":{},\"value\":{},\"ts\":{}}}", record.key, *record.value,
                         record.timestamp_ms);
    ++count;
  });
  return lines += fmt::format("\n{{\"end\":true,\"records\":{}}}\n", count);
}

Result<std::vector<Change>> read_export_lines(std::string_view lines) {
  std::vector<Change> changes;
  size_t number = 0;
  for (const std::string_view line : split(lines, '\n')) {
    ++number;
    if (trim(line).empty()) continue;
    if (const Result<void> read = read_line(line, changes); !read)
      return Error{ErrorCode::kBadInput,
                   fmt::format("Line {} of the import: {}", number, read.error().message)};
  }
  return changes;
}

ImportReport decide_import(Draft& draft, std::span<const Change> changes, bool dry_run) {
  ImportReport report;
  Catalog trial = draft.catalog();
  std::vector<const Change*> added;
  for (const Change& change : changes) {
    const Result<bool> is_new = std::visit(Novelty(trial), change);
    if (!is_new) {
      report.conflicts.push_back(is_new.error().message);
      continue;
    }
    if (*is_new && trial.apply(change)) added.push_back(&change);
    if (!std::holds_alternative<HighestIdChange>(change))
      ++(*is_new ? report.added : report.unchanged);
  }
  if (report.conflicts.empty() && !dry_run)
    for (const Change* change : added) draft.add(*change);
  return report;
}

}  // namespace cadastre::registry
