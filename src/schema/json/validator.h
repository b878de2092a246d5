#pragma once

#include <optional>
#include <string>

#include "schema/json/node.h"

namespace cadastre::json_schema {

// Checks documents against schemas of any draft. `format` is an annotation and is not checked.
// For one thread.
class Validator {
 public:
  // All calls together may take this many steps. A step is about one schema against one value.
  explicit Validator(int64_t steps) : steps_(steps) {}

  // Empty if that cannot be learned: the steps ran out, a pattern was too costly, references went
  // too deep, or one of them is missing.
  std::optional<bool> check(const Node& schema, const Json& value);

  // Leaves out what brings in another schema for the same value: references, combinations,
  // dependent schemas, and so the unevaluated keywords too.
  bool check_own(const Node& schema, const Json& value);

  // Why check() did not say yes: "at /qty, minimum: 0 is less than 1".
  std::string explain(const Node& schema, const Json& value);

  // For work done around the checks. False once the steps have run out.
  bool spend(size_t steps) { return (steps_ -= static_cast<int64_t>(steps)) >= 0; }
  int64_t steps_left() const { return steps_; }

 private:
  int64_t steps_;
};

}  // namespace cadastre::json_schema
