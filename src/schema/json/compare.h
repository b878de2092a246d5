#pragma once

#include "schema/finding.h"
#include "schema/json/document.h"

namespace cadastre::json_schema {

// Does the work of Schema::compare_as_reader().
Result<Findings> compare(const Document& writer, const Document& reader,
                         const CompareOptions& options);

}  // namespace cadastre::json_schema
