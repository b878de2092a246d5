#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "schema/protobuf/model.h"

namespace cadastre::proto {

// How a record of the writer's file comes to hold a certain type, on both sides.
struct Route {
  const Message* reader = nullptr;
  const Message* writer = nullptr;
  std::vector<int> fields;  // By number. To an enum, the last is the field that holds it.
};

// The shortest routes from the file's first message, which is what a record usually is; failing
// that, from a later one.
class Routes {
 public:
  Routes(const File& reader, const File& writer);

  std::optional<Route> to(const Definition& reader, const Definition& writer) const;

 private:
  struct Stop {
    const Definition* reader;
    const Definition* writer;
    bool is_message;
    const Stop* previous = nullptr;
    int field = 0;
    int depth = 0;
  };

  void start_from(const Scope& reader, const Scope& writer);
  void visit(const Stop& stop);
  void follow_fields(const Stop& stop);

  std::deque<Stop> stops_;
  std::map<std::pair<const Definition*, const Definition*>, const Stop*> by_pair_;
};

}  // namespace cadastre::proto
