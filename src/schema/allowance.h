#pragma once

#include <cstddef>
#include <string>

#include "schema/format.h"

namespace cadastre {

// Counts what one text grows into. A short text can stand for much: a long namespace is part of
// the name of each type within it. Stored schemas are counted, but never refused.
class Allowance {
 public:
  static constexpr size_t kMostTokens = 3'000'000;
  static constexpr size_t kMostParts = 500'000;
  static constexpr size_t kMostBytes = size_t{32} << 20;

  explicit Allowance(Strictness strictness = Strictness::kStored)
      : enforced_(strictness != Strictness::kStored) {}

  bool enforced() const { return enforced_; }
  size_t most_tokens() const { return enforced_ ? kMostTokens : SIZE_MAX; }

  // A type, field, subschema or the like, and the length of its name when written in full.
  void add_part(size_t bytes = 0) {
    ++parts_;
    bytes_ += bytes;
  }
  void add_bytes(size_t bytes) { bytes_ += bytes; }

  bool exceeded() const { return enforced_ && (parts_ > kMostParts || bytes_ > kMostBytes); }
  // The cause and the fix, once exceeded.
  std::string complaint() const;
  // Roughly the memory that all this takes.
  size_t footprint() const;

 private:
  bool enforced_;
  size_t parts_ = 0;
  size_t bytes_ = 0;
};

}  // namespace cadastre
