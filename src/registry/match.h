#pragma once

#include <string_view>

#include "registry/analyzer.h"
#include "registry/catalog.h"
#include "registry/request.h"

// Finding the version that a request's schema already is.
namespace cadastre::registry {

struct Match {
  VersionPtr version;  // Null if there is none.
  // Found by equivalence, not by the same content; the API then adds `ts` and `deleted`.
  bool by_equivalence = false;
  // Whether the same request finds the same version for as long as the catalog's epoch and the
  // subject's revision stay the same.
  bool stable = false;
};

// A schema that is being looked for.
struct Sought {
  const Proposal& proposal;
  ContentPtr content;
};

// By content, then by equivalence from the highest version down.
Result<Match> find_match(const Catalog& catalog, Analyzer& analyzer, std::string_view subject,
                         const Sought& sought, bool deleted_too);

Result<bool> is_equivalent(const Catalog& catalog, Analyzer& analyzer, const Sought& sought,
                           const VersionPtr& version);

// Parses a request's schema as register and lookup first do, to look for it in `subject`.
Result<Sought> read_sought(const Catalog& catalog, Analyzer& analyzer, std::string_view subject,
                           const SchemaRequest& request);

bool names_latest_reference(const SchemaRequest& request);

// POST /subjects/S. A miss says which version is nearest, and how it differs.
Result<Match> look_up(const Catalog& catalog, Analyzer& analyzer, std::string_view subject,
                      const SchemaRequest& request, bool deleted_too);

}  // namespace cadastre::registry
