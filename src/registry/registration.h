#pragma once

#include <string>

#include "registry/draft.h"
#include "registry/match.h"
#include "registry/request.h"

namespace cadastre::registry {

// POST /subjects/S/versions. Gives the version that holds the schema; the draft stays empty if that
// one was there already.
Result<Match> decide_registration(Draft& draft, const std::string& subject,
                                  const SchemaRequest& request);

// POST /subjects/S/versions/V/tags. It always makes a version.
Result<Match> decide_retagging(Draft& draft, const std::string& subject, int version,
                               const TagRequest& request);

}  // namespace cadastre::registry
