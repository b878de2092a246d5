#include "schema/json/compare.h"

#include "schema/json/walk.h"
#include "schema/json/wording.h"
#include "schema/schema.h"

namespace cadastre::json_schema {

Result<Findings> compare(const Document& writer, const Document& reader,
                         const CompareOptions& options) {
  Comparison comparison(options);
  const Walk walked = walk(comparison, *writer.root, *reader.root);
  Wording wording(writer, reader, options);
  Findings findings;
  for (const Difference& difference : walked.differences)
    if (!comparison.exhausted()) findings.push_back(wording.finding(difference));
  if (comparison.exhausted()) return comparison_timed_out();
  return findings;
}

}  // namespace cadastre::json_schema
