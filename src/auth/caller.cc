#include "auth/caller.h"

#include <algorithm>

#include "base/text.h"

namespace cadastre::auth {
namespace {

constexpr std::string_view kRights[] = {"read", "write", "admin"};

bool matches(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  while (true) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return text.ends_with(pattern);
    const size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
  }
}

}  // namespace

std::string_view name_of(Right right) { return kRights[static_cast<int>(right)]; }

std::optional<Right> parse_right(std::string_view name) {
  for (const std::string_view& known : kRights)
    if (equals_ignoring_case(known, name)) return static_cast<Right>(&known - kRights);
  return std::nullopt;
}

bool Caller::may(Right right, const Place& place) const {
  return std::ranges::any_of(grants, [&](const Grant& grant) {
    return grant.right >= right && matches(grant.registry, place.registry) &&
           matches(grant.context, place.context) && matches(grant.subject, place.subject);
  });
}

bool Caller::may_enter(std::string_view registry) const {
  return std::ranges::any_of(grants,
                             [&](const Grant& grant) { return matches(grant.registry, registry); });
}

bool Caller::may_enter(std::string_view registry, std::string_view context) const {
  return std::ranges::any_of(grants, [&](const Grant& grant) {
    return matches(grant.registry, registry) && matches(grant.context, context);
  });
}

const CallerPtr& anonymous_caller() {
  static const Caller kCaller{std::string(kAnonymous),
                              {{std::string(kAnonymous), Right::kAdmin, "*", "*", "*"}}};
  // It owns nothing, so that copying it touches no counter that threads would share.
  static const CallerPtr kPointer(CallerPtr(), &kCaller);
  return kPointer;
}

}  // namespace cadastre::auth
