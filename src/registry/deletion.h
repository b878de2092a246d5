#pragma once

#include <string>
#include <vector>

#include "registry/draft.h"

namespace cadastre::registry {

// Gives the version's number. `number` may be kLatest.
Result<int> decide_version_deletion(Draft& draft, const std::string& subject, int number,
                                    bool permanent);

// Gives the numbers of the versions that it deletes.
Result<std::vector<int>> decide_subject_deletion(Draft& draft, const std::string& subject,
                                                 bool permanent);

Result<void> decide_context_deletion(Draft& draft, const std::string& context);

}  // namespace cadastre::registry
