#pragma once

#include <optional>
#include <vector>

#include "schema/json/document.h"
#include "schema/json/suspects.h"

namespace cadastre::json_schema {

// A witness is a whole document that the writer accepts and the reader refuses, at a given place.
// The work allowed for one, and for all of one call together, grows with the schemas' size and is
// counted in steps, so that results do not depend on the machine.

struct Proof {
  Remark remark;
  Json witness;
};

// The suspects for which a witness is found.
std::vector<Proof> prove(const Document& writer, const Document& reader,
                         const std::vector<Suspect>& suspects, const CompareOptions& options);

// Gives breaking findings their example, or the reason that there is none.
class Illustrator {
 public:
  Illustrator(const Document& writer, const Document& reader, const CompareOptions& options);

  void illustrate(const Difference& difference, Finding& finding);
  void illustrate(const Proof& proof, Finding& finding);

 private:
  std::optional<Json> find(const Remark& remark, bool& gave_up);

  const Document& writer_;
  const Document& reader_;
  const Deadline deadline_;
  const int64_t steps_for_one_;
  int64_t steps_left_;
};

}  // namespace cadastre::json_schema
