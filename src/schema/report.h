#pragma once

#include "base/json.h"
#include "schema/finding.h"

namespace cadastre {

// {"compatible": ..., "findings": [...]}: what the server answers, and what every view that the
// command line gives is drawn from.
Json report_json(const Findings& findings);

}  // namespace cadastre
