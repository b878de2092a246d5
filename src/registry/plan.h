#pragma once

#include <optional>
#include <string>
#include <vector>

#include "registry/compatibility.h"
#include "registry/draft.h"
#include "registry/request.h"

// Registering many schemas, which may refer to each other, as one write.
namespace cadastre::registry {

struct PlanItem {
  // As the request spells it. A later item's reference to the kLatest version of this name means
  // the version that holds this item's schema.
  std::string name;
  std::string subject;
  SchemaRequest request;
  // Comes into force before the schema is judged.
  std::optional<Level> level;
};

struct PlanStep {
  enum class Action { kNew, kChanged, kUnchanged, kRefused };

  Action action = Action::kRefused;
  // The version that holds the schema; null if it is refused.
  VersionPtr version;
  // The highest live version before the plan; null if there was none.
  VersionPtr previous;
  // Set if the item changes the level.
  std::optional<Level> former_level;
  // Of a refusal; one for incompatibility also has the verdict.
  std::optional<Error> error;
  std::optional<Verdict> verdict;
  // Of a change: the live versions, among those that the caller may read, that refer to the
  // subject.
  std::vector<VersionPtr> dependants;

  bool registers() const { return action == Action::kNew || action == Action::kChanged; }
};

struct Plan {
  // One for each item.
  std::vector<PlanStep> steps;
  // To be committed only if nothing is refused.
  std::vector<Change> changes;
  // Stands for the items, and for the versions, config and mode that their subjects had.
  std::string fingerprint;

  bool refused() const;
};

// The items have distinct subjects, and each comes after those that it refers to.
Result<Plan> make_plan(const Catalog& catalog, Analyzer& analyzer,
                       const std::vector<PlanItem>& items, int64_t now_ms);

}  // namespace cadastre::registry
