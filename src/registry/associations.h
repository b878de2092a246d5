#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "registry/draft.h"
#include "registry/request.h"

namespace cadastre::registry {

// One association to make, and a schema to register under its subject first.
struct AssociationRequest {
  Association association;
  std::optional<SchemaRequest> schema;
};

// Reads the body of POST /associations; unqualified subjects lie in `context`. Each association
// gets its GUID here.
Result<std::vector<AssociationRequest>> read_association_requests(const Json& body,
                                                                  std::string_view context);

// Unless `may_update`, a role that the resource already has must be asked for exactly as it is.
Result<std::vector<AssociationPtr>> decide_associations(
    Draft& draft, std::span<const AssociationRequest> requests, bool may_update);

// Passes over those that are gone or changed. With `cascade`, the subjects of strong associations
// are deleted for good too.
Result<void> decide_association_deletion(Draft& draft, std::span<const AssociationPtr> associations,
                                         bool cascade);

}  // namespace cadastre::registry
