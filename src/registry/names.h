#pragma once

#include <string>
#include <string_view>

#include "cadastre/result.h"

// The catalog names a subject as the API reports it: "orders" in the default context, and
// ":.eu:orders" in the context ".eu". A scope, which config and modes attach to, is a subject, a
// context (":.eu:"), the top level ("") or the global scope.
namespace cadastre::registry {

inline constexpr std::string_view kDefaultContext = ".";
inline constexpr std::string_view kGlobalScope = ":.__GLOBAL:";
inline constexpr std::string_view kEveryContext = ":*:";

struct SubjectName {
  std::string_view context;
  std::string_view name;
};

inline bool is_qualified(std::string_view subject) { return subject.starts_with(":."); }

// Takes any spelling, such as ":.:orders" or ":.eu".
SubjectName split_subject(std::string_view subject);
inline std::string_view context_of(std::string_view subject) {
  return split_subject(subject).context;
}
std::string qualify(std::string_view context, std::string_view name);
std::string canonical_subject(std::string_view subject);

// What a reference or an alias in `context` means by `subject`.
std::string subject_seen_from(std::string_view context, std::string_view subject);

// A context from a URL or a record, where it may be "eu", ".eu" or ":.eu:".
Result<std::string> parse_context(std::string_view written);

// Refuses control characters, reserved names and more than `max_bytes`.
Result<void> validate_scope(std::string_view scope, size_t max_bytes);
// Also refuses the global context, which holds no schemas.
Result<void> validate_subject(std::string_view subject, size_t max_bytes);
Result<void> validate_registry_name(std::string_view name);

}  // namespace cadastre::registry
