#include "schema/json/compare.h"

#include "schema/json/witness.h"
#include "schema/json/wording.h"
#include "schema/schema.h"

namespace cadastre::json_schema {

Result<Findings> compare(const Document& writer, const Document& reader,
                         const CompareOptions& options) {
  Comparison comparison(options);
  const Walk walked = walk(comparison, *writer.root, *reader.root);
  std::vector<Proof> proofs;
  if (!options.confluent_verdicts)
    proofs = prove(writer, reader, find_suspects(comparison, walked), comparison.options());

  Wording wording(writer, reader, options);
  Findings findings;
  for (const Difference& difference : walked.differences)
    if (!comparison.exhausted()) findings.push_back(wording.finding(difference));
  for (const Proof& proof : proofs) findings.push_back(wording.finding({proof.remark}));
  if (comparison.exhausted()) return comparison_timed_out();
  if (!options.examples || findings.empty()) return findings;

  Illustrator illustrator(writer, reader, options);
  auto finding = findings.begin();
  for (const Difference& difference : walked.differences) {
    if (finding->breaking) illustrator.illustrate(difference, *finding);
    ++finding;
  }
  for (const Proof& proof : proofs) illustrator.illustrate(proof, *finding++);
  return findings;
}

}  // namespace cadastre::json_schema
