#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cadastre/result.h"

namespace cadastre::http {

// A request's path and query, split and then decoded once. Reuse one: parse() keeps its buffers.
// The views are valid while both the parsed text and this object are, until the next parse().
class Target {
 public:
  using Parameter = std::pair<std::string_view, std::string_view>;

  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;

  // A bad percent escape, or text that is not UTF-8, is kBadInput.
  Result<void> parse(std::string_view target);

  // Without the empty ones. '+' is a plus here, and a space in the query.
  std::span<const std::string_view> segments() const { return segments_; }
  std::span<const Parameter> parameters() const { return parameters_; }
  // The first value of a query parameter.
  std::optional<std::string_view> parameter(std::string_view name) const;

 private:
  std::string decoded_;
  std::vector<std::string_view> segments_;
  std::vector<Parameter> parameters_;
};

}  // namespace cadastre::http
