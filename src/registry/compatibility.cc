#include "registry/compatibility.h"

#include <fmt/format.h>

#include <set>

#include "base/try.h"
#include "registry/errors.h"
#include "registry/metadata.h"
#include "registry/names.h"
#include "schema/report.h"

namespace cadastre::registry {
namespace {

constexpr std::string_view kReservedProperty = "confluent:reserved";
constexpr size_t kLongestOldSchema = 10240;
constexpr size_t kLongestExample = 1000;

std::set<std::string_view> reserved_names(const Json& metadata) {
  std::set<std::string_view> names;
  for (const std::string_view name :
       split(metadata_property(metadata, kReservedProperty).value_or(""), ','))
    if (!trim(name).empty()) names.insert(trim(name));
  return names;
}

Findings check_reserved_fields(const Trial& trial, const VersionPtr& previous) {
  Findings findings;
  const std::set<std::string_view> reserved = reserved_names(trial.metadata);
  const auto report = [&](std::string_view rule, std::string message, std::string fix) {
    findings.push_back({.rule = rule,
                        .path = "/",
                        .message = std::move(message),
                        .fix = std::move(fix),
                        .why_no_example = "The rule is about metadata, not about data."});
  };
  if (previous)
    for (const std::string_view name : reserved_names(previous->content->metadata()))
      if (!reserved.contains(name))
        report(
            "RESERVED_FIELD_REMOVED",
            fmt::format("The new schema has reserved field {} removed from its metadata which is "
                        "present in the old schema's metadata.",
                        name),
            fmt::format("Keep it in the property {}.", kReservedProperty));
  if (reserved.empty()) return findings;
  for (const std::string& name : trial.proposal.schema->top_level_fields())
    if (reserved.contains(name))
      report(
          "FIELD_CONFLICTS_WITH_RESERVED_FIELD",
          fmt::format("The new schema has field that conflicts with the reserved field {}.", name),
          "Give the field another name.");
  return findings;
}

std::string describe(const Finding& finding) {
  std::string description = finding.message + " " + finding.fix;
  const std::optional<Example>& example = finding.example;
  if (example && example->json.size() + example->outcome.size() <= kLongestExample)
    description +=
        fmt::format(" Example: given {}, the {} schema {}", example->json,
                    finding.direction == Direction::kBackward ? "new" : "old", example->outcome);
  return description;
}

std::string message_of(const Finding& finding, SchemaType type) {
  if (finding.rule == kSchemaTypeChanged) return "Incompatible because of different schema type";
  if (type == SchemaType::kAvro)
    return fmt::format("{{errorType:'{}', description:'{}', additionalInfo:'{}'}}", finding.rule,
                       describe(finding), finding.additional_info);
  return fmt::format("{{errorType:\"{}\", description:\"{}{}}}", finding.rule, describe(finding),
                     type == SchemaType::kJson ? '\'' : '"');
}

// Confluent names the old version unless the types differ or FULL failed forward alone.
bool names_old_version(const Verdict& verdict) {
  if (verdict.findings.empty() || verdict.findings.back().rule == kSchemaTypeChanged) return false;
  const bool full = verdict.level == Level::kFull || verdict.level == Level::kFullTransitive;
  return !full || verdict.findings.back().direction == Direction::kBackward;
}

}  // namespace

std::vector<std::string> Verdict::messages() const {
  std::vector<std::string> messages;
  if (compatible()) return messages;
  for (const Finding& finding : reserved_fields) messages.push_back(finding.message);
  for (const Finding& finding : findings)
    messages.push_back(message_of(finding, earlier->content->type()));
  if (names_old_version(*this)) {
    const std::string text = earlier->content->text();
    messages.push_back(fmt::format("{{oldSchemaVersion: {}}}", earlier->number));
    messages.push_back(text.size() <= kLongestOldSchema
                           ? fmt::format("{{oldSchema: '{}'}}", text)
                           : fmt::format("{{oldSchema: <truncated> '{}...'}}",
                                         utf8_prefix(text, kLongestOldSchema)));
  }
  messages.push_back(fmt::format("{{validateFields: '{}', compatibility: '{}'}}", validate_fields,
                                 name_of(level)));
  return messages;
}

Json Verdict::report() const {
  Findings all = reserved_fields;
  all.insert(all.end(), findings.begin(), findings.end());
  Json report = report_json(all);
  report.set("level", name_of(level));
  if (earlier) report.set("version", earlier->number);
  return report;
}

Result<Verdict> judge(const Catalog& catalog, Analyzer& analyzer, const Trial& trial) {
  const Config& config = catalog.effective_config(trial.subject);
  const Subject* subject = catalog.subjects().find(trial.subject);
  VersionPtr earlier = trial.only ? trial.only : subject ? subject->latest : nullptr;
  Verdict verdict{config.level(), config.validate_fields()};
  if (verdict.validate_fields) verdict.reserved_fields = check_reserved_fields(trial, earlier);
  if (verdict.level == Level::kNone) return verdict;

  const std::string_view group = config.group();
  for (; earlier; earlier = trial.only ? nullptr : subject->live_below(earlier->number)) {
    if (!group.empty() && metadata_property(earlier->content->metadata(), group) !=
                              metadata_property(trial.metadata, group))
      continue;
    verdict.findings =
        TRY(analyzer.compare(catalog, trial.proposal, earlier, verdict.level,
                             {.lenient = config.lenient(), .examples = trial.examples}));
    if (!verdict.findings.empty()) verdict.earlier = earlier;
    if (verdict.earlier || !is_transitive(verdict.level)) break;
  }
  return verdict;
}

Reading reading_for_new(const Catalog& catalog, std::string_view subject,
                        const SchemaRequest& request) {
  if (is_importing(catalog.effective_mode(subject)))
    return {Strictness::kStored, request.normalize};
  const Config& config = catalog.effective_config(subject);
  return {!request.id && config.validate_new_schemas() ? Strictness::kNew : Strictness::kValid,
          request.normalize || config.normalize(), config.validate_fields()};
}

Result<Verdict> check_compatibility(const Catalog& catalog, Analyzer& analyzer,
                                    std::string_view subject, std::optional<int> version,
                                    const SchemaRequest& request, bool examples) {
  const VersionPtr only = version ? catalog.version(subject, *version, false) : nullptr;
  if (version && *version != kLatest && !only) return version_not_found(*version);
  if (trim(request.text).empty()) return invalid_schema("Empty schema");
  const Proposal& proposal =
      *TRY(analyzer.parse(catalog, context_of(subject), request.text, request.attributes,
                          reading_for_new(catalog, subject, request)));
  return judge(catalog, analyzer, {subject, proposal, request.attributes.metadata, only, examples});
}

Error incompatible(std::string_view subject, const Verdict& verdict) {
  return {ErrorCode::kIncompatibleSchema,
          fmt::format("Schema being registered is incompatible with an earlier schema for subject "
                      "\"{}\", details: [{}]",
                      subject, fmt::join(verdict.messages(), ", "))};
}

}  // namespace cadastre::registry
