#include "registry/plan.h"

#include <fmt/core.h>

#include <unordered_set>

#include "api/call.h"
#include "base/json_fields.h"
#include "base/try.h"
#include "registry/errors.h"

namespace cadastre::api {
namespace {

using auth::Right;

Result<PlanItem> read_item(const Call& call, const Json& entry) {
  PlanItem item{.name = TRY(string_member(entry, "subject")).value_or("")};
  if (item.name.empty())
    return Error{ErrorCode::kBadInput, R"(Each item of "schemas" needs a "subject".)"};
  const std::string subject = in_context(call.address.context, item.name);
  TRY(call.require(Right::kRead, subject));
  item.subject = resolve_alias(call.catalog(), subject);
  TRY(call.require(Right::kRead, item.subject));

  SchemaRequest request = TRY(read_schema_request(entry));
  if (trim(request.text).empty())
    return invalid_schema(fmt::format("Empty schema for subject {}", quote(item.name)));
  item.request = {std::move(request.text), std::move(request.attributes)};
  if (const std::optional<std::string> level = TRY(string_member(entry, "level"))) {
    item.level = parse_level(*level);
    if (!item.level)
      return Error{ErrorCode::kInvalidLevel,
                   fmt::format("{} is not a compatibility level.", quote(*level))};
  }
  return item;
}

Result<std::vector<PlanItem>> read_items(const Call& call, const Json& body) {
  if (!member(body, "schemas"))
    return Error{ErrorCode::kBadInput, R"(The body needs "schemas": a list of registrations.)"};
  std::vector<PlanItem> items;
  std::unordered_set<std::string> subjects;
  for (const Json& entry : TRY(array_member(body, "schemas"))) {
    items.push_back(TRY(read_item(call, entry)));
    if (!subjects.insert(items.back().subject).second)
      return Error{ErrorCode::kBadInput,
                   fmt::format("Two schemas are meant for subject {}; send one.",
                               quote(items.back().subject))};
  }
  return items;
}

Json step_json(const PlanItem& item, const PlanStep& step, bool applied) {
  constexpr std::string_view kActions[] = {"new", "changed", "unchanged", "refused"};
  Json json =
      Json::Object{{"subject", item.subject}, {"action", kActions[static_cast<int>(step.action)]}};
  if (step.version) json.set("version", step.version->number);
  // Until it is applied, another subject may take the id.
  if (step.version && (applied || !step.registers())) json.set("id", step.version->id);
  if (step.previous) json.set("previousVersion", step.previous->number);
  if (step.former_level)
    json.set("level",
             Json::Object{{"from", name_of(*step.former_level)}, {"to", name_of(*item.level)}});
  if (step.verdict) {
    json.set("report", step.verdict->report());
  } else if (step.error) {
    json.set("error", Json::Object{{"error_code", static_cast<int>(step.error->code)},
                                   {"message", step.error->message},
                                   {"line", step.error->position.line}});
  }
  Json::Array dependants;
  for (const VersionPtr& version : step.dependants)
    dependants.emplace_back(
        Json::Object{{"subject", version->subject}, {"version", version->number}});
  if (!dependants.empty()) json.set("dependants", std::move(dependants));
  return json;
}

Json plan_json(const std::vector<PlanItem>& items, const Plan& plan, bool applied) {
  Json::Array steps;
  for (size_t at = 0; at < items.size(); ++at)
    steps.push_back(step_json(items[at], plan.steps[at], applied));
  Json json = Json::Object{{"applied", applied}, {"fingerprint", plan.fingerprint}};
  json.set("subjects", std::move(steps));
  return json;
}

Result<void> show_plan(Call& call) {
  const std::vector<PlanItem> items = TRY(read_items(call, TRY(call.body())));
  Analyzer analyzer = call.analyzer();
  return call.answer(plan_json(items, TRY(make_plan(call.catalog(), analyzer, items, 0)), false));
}

// Asked for ahead, and needed only where the plan turns out to change something.
struct Rights {
  Result<void> to_register;
  Result<void> to_set_level;
};

Result<void> apply_plan(Call& call) {
  const Json body = TRY(call.body());
  std::vector<PlanItem> items = TRY(read_items(call, body));
  std::optional<std::string> expected = TRY(string_member(body, "fingerprint"));
  std::vector<Rights> rights;
  rights.reserve(items.size());
  for (const PlanItem& item : items)
    rights.push_back(
        {call.require(Right::kWrite, item.subject), call.require(Right::kAdmin, item.subject)});

  return call.write([items = std::move(items), expected = std::move(expected),
                     rights = std::move(rights)](Draft& draft) -> Result<std::string> {
    Plan plan = TRY(make_plan(draft.catalog(), draft.analyzer(), items, draft.now_ms()));
    for (size_t at = 0; at < items.size(); ++at) {
      if (plan.steps[at].registers()) TRY(rights[at].to_register);
      if (plan.steps[at].former_level) TRY(rights[at].to_set_level);
    }
    if (plan.refused()) return plan_json(items, plan, false).dump();
    // With nothing left to do it succeeds, so that a request can be repeated after a lost answer.
    if (expected && *expected != plan.fingerprint && !plan.changes.empty())
      return Error{ErrorCode::kConflict,
                   "The subjects or the schemas have changed since the plan was made, so nothing "
                   "was applied. Make a new plan."};
    for (Change& change : plan.changes) draft.add(std::move(change));
    return plan_json(items, plan, true).dump();
  });
}

}  // namespace

void add_plan_routes(Routes& routes) {
  using enum http::Method;
  routes.push_back({kPost, "/cadastre/plan", Access::kMember, Lane::kAnalysis, show_plan});
  routes.push_back({kPost, "/cadastre/apply", Access::kMember, Lane::kWrite, apply_plan});
}

}  // namespace cadastre::api
