#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "schema/json/document.h"
#include "schema/json/walk.h"

namespace cadastre::json_schema {

// Turns differences into findings.
class Wording {
 public:
  Wording(const Document& writer, const Document& reader, const CompareOptions& options);

  Finding finding(const Difference& difference);

 private:
  struct Location {
    std::string path;
    // The nearest value in the new schema's text.
    const Json* nearest = nullptr;
  };

  const Location& locate(const Visit& visit);
  Location locate(const Remark& remark);
  const Node& new_node(const Visit& visit) const;
  const Json* in_new_text(const Node& node, const Place& place) const;
  void describe(const Remark& remark, const Location& location, Finding& finding) const;

  const CompareOptions& options_;
  const bool reader_is_new_;
  const Document& new_document_;
  std::optional<JsonPositions> positions_;
  std::unordered_map<const Visit*, Location> locations_;
};

}  // namespace cadastre::json_schema
