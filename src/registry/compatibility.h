#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "registry/analyzer.h"
#include "registry/catalog.h"
#include "registry/request.h"

// Judging a new schema against the history of a subject.
namespace cadastre::registry {

struct Verdict {
  Level level = Level::kNone;
  bool validate_fields = false;
  // About the names in the metadata property `confluent:reserved`.
  Findings reserved_fields;
  // Against `earlier`, the first version that failed.
  Findings findings;
  VersionPtr earlier;

  bool compatible() const { return reserved_fields.empty() && findings.empty(); }
  // In Confluent's form, which only resembles JSON.
  std::vector<std::string> messages() const;
  // The findings in full, with the `level` and the `version` that failed.
  Json report() const;
};

struct Trial {
  std::string_view subject;
  const Proposal& proposal;
  const Json& metadata;
  // If set, the one version to compare with, whatever the level.
  VersionPtr only = nullptr;
  bool examples = true;
};

Result<Verdict> judge(const Catalog& catalog, Analyzer& analyzer, const Trial& trial);

// How a schema that may become a version of `subject` is parsed.
Reading reading_for_new(const Catalog& catalog, std::string_view subject,
                        const SchemaRequest& request);

// POST /compatibility/subjects/S/versions[/V].
Result<Verdict> check_compatibility(const Catalog& catalog, Analyzer& analyzer,
                                    std::string_view subject, std::optional<int> version,
                                    const SchemaRequest& request, bool examples);

Error incompatible(std::string_view subject, const Verdict& verdict);

}  // namespace cadastre::registry
