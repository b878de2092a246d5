#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/deadline.h"

namespace cadastre {

// A record that the writer's schema allows and that the reader fails on or misreads. It has been
// run through both schemas.
struct Example {
  std::string json;     // The record as JSON text, in the format's standard mapping.
  std::string bytes;    // What the writer would send, unframed.
  std::string outcome;  // What the reader does, as a clause: "fails: ..." or "reads {...}".
};

// Backward: the new schema reads data written with the old. Forward: the old reads the new.
enum class Direction { kBackward, kForward };

// One difference between a reader's schema and a writer's.
struct Finding {
  std::string_view rule;  // Confluent's `errorType`, or a name of ours. Static storage.
  bool breaking = true;
  Direction direction = Direction::kBackward;
  std::string path;
  // One sentence. It quotes the path in single quotes and calls the two sides "new" and "old".
  std::string message;
  std::string fix;              // One sentence: what to change in the new schema.
  std::string additional_info;  // Avro's `additionalInfo`.
  // The nearest place in the text that the new schema was parsed from; 0 if there is none.
  int line = 0;
  // When examples were asked for, a breaking finding has one of these two.
  std::optional<Example> example;
  std::string why_no_example;
};

using Findings = std::vector<Finding>;

struct CompareOptions {
  Direction direction = Direction::kBackward;
  // Leave out the refusals that Confluent does not make.
  bool confluent_verdicts = false;
  // `compatibilityPolicy: LENIENT`.
  bool lenient = false;
  // Also report the differences that break nothing.
  bool harmless_too = false;
  bool examples = false;
  // Once it passes, the comparison fails with comparison_timed_out().
  Deadline deadline = {};
  // Once it passes, the remaining findings go without examples. It never changes a verdict.
  Deadline example_deadline = {};
};

}  // namespace cadastre
