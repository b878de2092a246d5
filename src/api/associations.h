#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "api/call.h"

namespace cadastre::api {

// A request's `resourceType`, `associationType` and `lifecycle`.
struct AssociationFilter {
  std::string resource_type;
  std::vector<std::string> roles;
  std::vector<std::string> lifecycles;

  static AssociationFilter of(const Call& call);
  bool empty() const { return resource_type.empty() && roles.empty() && lifecycles.empty(); }
  bool admits(const Association& association) const;
  // Those that it admits and whose subject the caller may read.
  std::vector<AssociationPtr> select(const Call& call,
                                     std::vector<AssociationPtr> associations) const;
};

Json associations_json(std::span<const AssociationPtr> associations);

}  // namespace cadastre::api
