#include "schema/json/compare.h"

#include "schema/finding_list.h"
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
  FindingList list;
  std::vector<const Difference*> listed;
  for (const Difference& difference : walked.differences) {
    if (comparison.exhausted() || !list.admits(difference.rule->breaks(options.lenient))) continue;
    list.add(wording.finding(difference));
    listed.push_back(&difference);
  }
  for (const Proof& proof : proofs)
    if (list.admits(true)) list.add(wording.finding({proof.remark}));
  if (comparison.out_of_memory()) return comparison_too_large();
  if (comparison.exhausted()) return comparison_timed_out();
  Findings findings = list.take();
  if (!options.examples || findings.empty()) return findings;

  Illustrator illustrator(writer, reader, options);
  for (size_t i = 0; i < findings.size(); ++i) {
    if (i >= listed.size())
      illustrator.illustrate(proofs[i - listed.size()], findings[i]);
    else if (findings[i].breaking)
      illustrator.illustrate(*listed[i], findings[i]);
  }
  return findings;
}

}  // namespace cadastre::json_schema
