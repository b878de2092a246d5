#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/deadline.h"
#include "schema/json/demands.h"

namespace cadastre::json_schema {

// Looks for a small document that fits several schemas at once. It builds a guess from their plain
// keywords, and splits into cases only on a union, a condition or a negation that the guess breaks.
// What it finds has been validated. Finding nothing proves nothing, but until the deadline passes
// the same input always gives the same result.
class Search {
 public:
  // If `known_name` is set, objects get only such properties, unless they are maps.
  Search(int64_t steps, const Deadline& deadline,
         std::function<bool(std::string_view)> known_name = {})
      : validator_(steps),
        demands_(validator_),
        deadline_(deadline),
        known_name_(std::move(known_name)) {}

  Demands& demands() { return demands_; }
  int64_t steps_left() const { return validator_.steps_left(); }
  // False once the steps or the time have run out.
  bool spend(size_t steps) { return validator_.spend(steps) && !deadline_.passed(); }

  std::optional<Json> find(const Nodes& goal);

  // Ways to break one keyword of `node`, in a value that is also to fit `context`.
  Nodes breaking(const Node& node, Keyword keyword, const Nodes& context);
  // Names worth trying in an object for `nodes`: those that they mention or match, and others.
  std::vector<std::string_view> property_names(const Nodes& nodes);

 private:
  struct Choice;
  struct Case;
  struct Found {
    std::optional<Json> value;
    size_t weight = 0;
    bool in_progress = true;
  };

  bool assume(Case& current, const Node* node);
  std::optional<Json> solve(const Case& current, const Nodes& goal);
  std::optional<Json> split(const Case& current, size_t choice, const Nodes& goal);
  bool fits(const Node* node, const Json& value);
  bool meets(const Choice& choice, const Json& value);
  std::vector<Json> guess(Types type, const Nodes& nodes);
  std::optional<Json> build_object(const Nodes& nodes);
  std::optional<Json> build_property(const Nodes& nodes, std::string_view name);
  std::optional<Json> build_array(const Nodes& nodes);

  Validator validator_;
  Demands demands_;
  const Deadline& deadline_;
  std::function<bool(std::string_view)> known_name_;
  std::map<Nodes, Found> found_;
  std::deque<std::string> names_;
  int depth_ = 0;
  // How often a goal was given up because of where it was met, rather than what it is.
  size_t cutoffs_ = 0;
};

}  // namespace cadastre::json_schema
