#include "registry/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/try.h"
#include "registry/errors.h"
#include "registry/names.h"
#include "registry/registration.h"
#include "registry/scopes.h"

namespace cadastre::registry {
namespace {

using Action = PlanStep::Action;
// By the item's name; null for one that was refused.
using Placed = std::unordered_map<std::string_view, VersionPtr>;

std::string fingerprint_of(const Catalog& catalog, const std::vector<PlanItem>& items) {
  constexpr size_t kBytesKept = 12;
  std::string facts;
  for (const PlanItem& item : items) {
    const Attributes& attributes = item.request.attributes;
    facts += fmt::format("{}{}{}{}{}{}", quote(item.subject), name_of(attributes.type),
                         as_bytes(sha256({item.request.text})), attributes.metadata.dump(),
                         attributes.rule_set.dump(), item.level ? name_of(*item.level) : "");
    for (const auto& [name, subject, version] : attributes.references)
      facts += fmt::format("{}{}{}", quote(name), quote(subject), version);
    catalog.effective_config(item.subject).json().dump_to(facts);
    facts += name_of(catalog.effective_mode(item.subject));
    if (const Subject* subject = catalog.subjects().find(item.subject))
      for (const auto& [number, version] : subject->versions)
        facts += fmt::format("{},{},{}", number, version->id, version->deleted);
  }
  return to_hex(as_bytes(sha256({facts})).substr(0, kBytesKept));
}

std::vector<VersionPtr> dependants_of(const Catalog& catalog, const Subject& subject,
                                      const MayRead& may_read) {
  std::map<std::pair<std::string_view, int>, VersionPtr> found;
  for (const auto& [number, version] : subject.versions)
    for (const VersionPtr& referrer : catalog.referrers(*version))
      if (!referrer->deleted && may_read(referrer->subject))
        found.emplace(std::pair<std::string_view, int>(referrer->subject, referrer->number),
                      referrer);
  std::vector<VersionPtr> dependants;
  dependants.reserve(found.size());
  for (const auto& [key, referrer] : found) dependants.push_back(referrer);
  return dependants;
}

Result<SchemaRequest> with_references_bound(const PlanItem& item, const Placed& placed) {
  SchemaRequest request = item.request;
  for (Reference& reference : request.attributes.references) {
    const auto entry = placed.find(reference.subject);
    if (reference.version != kLatest || entry == placed.end()) continue;
    if (!entry->second)
      return invalid_schema(
          fmt::format("It refers to subject {}, which is refused.", quote(reference.subject)));
    const Version& target = *entry->second;
    const auto [context, name] = split_subject(target.subject);
    reference.subject = context == context_of(item.subject) ? std::string(name) : target.subject;
    reference.version = target.number;
  }
  return request;
}

// An error is the item's refusal.
Result<void> take_step(Draft& draft, const PlanItem& item, const Placed& placed, PlanStep& step) {
  const Level level = draft.catalog().effective_config(item.subject).level();
  if (item.level && *item.level != level) {
    TRY(decide_config_update(draft, item.subject,
                             Json::Object{{"compatibility", name_of(*item.level)}}));
    step.former_level = level;
  }
  const SchemaRequest request = TRY(with_references_bound(item, placed));
  const size_t changes_before = draft.changes().size();
  const Result<Match> match = decide_registration(draft, item.subject, request);
  if (!match) {
    if (match.error().code != ErrorCode::kIncompatibleSchema) return match.error();
    // The analyzer remembers the comparison, so asking again costs nothing.
    Verdict verdict = TRY(check_compatibility(draft.catalog(), draft.analyzer(), item.subject,
                                              std::nullopt, request, true));
    if (!verdict.compatible()) step.verdict = std::move(verdict);
    return match.error();
  }
  step.version = match->version;
  if (draft.changes().size() == changes_before)
    step.action = Action::kUnchanged;
  else
    step.action = step.previous ? Action::kChanged : Action::kNew;
  return {};
}

}  // namespace

bool Plan::refused() const {
  return std::ranges::any_of(steps, [](const PlanStep& step) { return step.error.has_value(); });
}

Result<Plan> make_plan(const Catalog& catalog, Analyzer& analyzer,
                       const std::vector<PlanItem>& items, int64_t now_ms) {
  Plan plan{.fingerprint = fingerprint_of(catalog, items)};
  Draft draft(catalog, SystemRecords(), analyzer, now_ms);
  Placed placed;
  for (const PlanItem& item : items) {
    const Subject* subject = catalog.subjects().find(item.subject);
    PlanStep& step =
        plan.steps.emplace_back(PlanStep{.previous = subject ? subject->latest : nullptr});
    if (Result<void> taken = take_step(draft, item, placed, step); !taken) {
      if (analyzer.gave_up()) return taken.error();
      step.error = std::move(taken).error();
    }
    if (subject && step.action != Action::kUnchanged)
      step.dependants = dependants_of(catalog, *subject, analyzer.may_read());
    placed.emplace(item.name, step.version);
  }
  plan.changes = draft.changes();
  return plan;
}

}  // namespace cadastre::registry
