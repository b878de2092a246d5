#pragma once

#include <optional>
#include <unordered_set>

#include "schema/avro/pair_graph.h"
#include "schema/avro/resolution.h"
#include "schema/finding.h"

namespace cadastre::avro {

// Builds a small record that reaches a difference, and runs it through both schemas.
class ExampleMaker {
 public:
  explicit ExampleMaker(const Deadline& deadline) : deadline_(deadline) {}

  // Sets the finding's `example` or its `why_no_example`.
  void illustrate(Trail trail, Finding& finding);

 private:
  Result<Example> make(Trail trail);
  Result<std::string> outcome_at(const Hop& last, const Json& value);
  Result<Json> culprit(const Hop& last);
  Result<Json> enclose(const Hop& hop, Json inner);
  Result<Json> any_value(const Type& type);
  Result<Json> any_branch(const Type& type);
  Result<Json> any_record(const Type& type, int given_field = -1, Json given = {});
  Result<void> spend(size_t values);
  Result<const Resolution*> resolve(const Type& reader, const Type& writer);
  bool afford_resolving(size_t bytes);

  const Deadline& deadline_;
  Resolver resolver_{std::bind_front(&ExampleMaker::afford_resolving, this)};
  size_t resolver_bytes_ = 0;
  bool resolver_gave_up_ = false;
  std::unordered_set<const Type*> open_records_;
  // Shared by all examples of one comparison, since each may be as large as the schema.
  size_t values_left_ = 1 << 19;
};

}  // namespace cadastre::avro
