#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

namespace cadastre {

// All that `edges` lead to, as Format::parse takes it: each after those that it needs, and the
// first holder of a name wins. An Edge has a `name`, and a `target` that has `edges`.
template <typename Edges, typename Edge = typename Edges::value_type>
std::vector<const Edge*> in_dependency_order(const Edges& edges) {
  std::unordered_set<std::string_view> names;
  std::unordered_set<const void*> visited;
  std::vector<const Edge*> order;
  const auto visit = [&](const auto& self, const Edge& edge) -> void {
    if (!names.insert(edge.name).second) return;
    if (visited.insert(edge.target).second)
      for (const Edge& next : edge.target->edges) self(self, next);
    order.push_back(&edge);
  };
  for (const Edge& edge : edges) visit(visit, edge);
  return order;
}

}  // namespace cadastre
