#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cadastre::auth {

// Each includes those before it.
enum class Right { kRead, kWrite, kAdmin };

std::string_view name_of(Right right);
std::optional<Right> parse_right(std::string_view name);

// In a pattern, `*` stands for any text. Asking about "*" is asking about every name.
inline constexpr std::string_view kEvery = "*";

// The principal of a request without credentials.
inline constexpr std::string_view kAnonymous = "anonymous";

struct Place {
  std::string_view registry = kEvery;
  std::string_view context = kEvery;
  std::string_view subject = kEvery;
};

struct Grant {
  std::string grantee;  // A principal, or "group:NAME".
  Right right = Right::kRead;
  std::string registry;
  std::string context;
  std::string subject;
  bool operator==(const Grant&) const = default;
};

// Who sent a request, and all that they may do. Immutable.
struct Caller {
  std::string name;  // The principal, such as "user:ada".
  std::vector<Grant> grants;

  bool may(Right right, const Place& place) const;
  // Whether any grant reaches into the registry, or into that context of it.
  bool may_enter(std::string_view registry) const;
  bool may_enter(std::string_view registry, std::string_view context) const;
};

using CallerPtr = std::shared_ptr<const Caller>;

// The caller of a server that asks for no credentials.
const CallerPtr& anonymous_caller();

}  // namespace cadastre::auth
