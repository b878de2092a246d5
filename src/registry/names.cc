#include "registry/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::registry {
namespace {

bool has_control_character(std::string_view text) {
  unsigned char previous = 0;
  for (const unsigned char byte : text) {
    if (byte < 0x20 || byte == 0x7F || (previous == 0xC2 && byte <= 0x9F)) return true;
    previous = byte;
  }
  return false;
}

Error invalid_subject(std::string_view subject) {
  return {ErrorCode::kInvalidSubject,
          fmt::format("The specified subject '{}' is not a valid.", subject)};
}

}  // namespace

SubjectName split_subject(std::string_view subject) {
  // Repeated, so that no name in the default context looks like a qualified one.
  while (subject.starts_with(":.:")) subject.remove_prefix(3);
  if (!is_qualified(subject)) return {kDefaultContext, subject};
  const size_t end = subject.find(':', 1);
  if (end == std::string_view::npos) return {subject.substr(1), {}};
  return {subject.substr(1, end - 1), subject.substr(end + 1)};
}

std::string qualify(std::string_view context, std::string_view name) {
  return context == kDefaultContext ? std::string(name) : fmt::format(":{}:{}", context, name);
}

std::string canonical_subject(std::string_view subject) {
  const auto [context, name] = split_subject(subject);
  return qualify(context, name);
}

std::string subject_seen_from(std::string_view context, std::string_view subject) {
  const SubjectName split = split_subject(subject);
  return qualify(split.context == kDefaultContext ? context : split.context, split.name);
}

Result<std::string> parse_context(std::string_view written) {
  std::string_view name = written;
  if (name.starts_with(':')) name.remove_prefix(1);
  if (name.ends_with(':')) name.remove_suffix(1);
  if (name.find(':') != std::string_view::npos)
    return Error{ErrorCode::kBadInput,
                 fmt::format("The context name {} must not contain a colon.", quote(written))};
  return name.starts_with('.') ? std::string(name) : "." + std::string(name);
}

Result<void> validate_scope(std::string_view scope, size_t max_bytes) {
  if (scope.size() > max_bytes)
    return Error{
        ErrorCode::kInvalidSubject,
        fmt::format("The subject name has {} bytes; the limit is {} (--max-subject-bytes).",
                    scope.size(), max_bytes)};
  const std::string_view name = split_subject(scope).name;
  if (has_control_character(scope) || name == "__GLOBAL" || name == "__EMPTY")
    return invalid_subject(scope);
  return {};
}

Result<void> validate_subject(std::string_view subject, size_t max_bytes) {
  TRY(validate_scope(subject, max_bytes));
  if (subject.starts_with(kGlobalScope) || subject.starts_with(kEveryContext))
    return invalid_subject(subject);
  return {};
}

Result<void> validate_registry_name(std::string_view name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto allowed = [&](char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  if (!name.empty() && name.size() <= 63 && !is_digit(name[0]) &&
      std::ranges::all_of(name, allowed))
    return {};
  return Error{ErrorCode::kInvalidRegistryName,
               fmt::format("{} is not a valid registry name. Use 1 to 63 letters, digits and "
                           "underscores, and do not start with a digit.",
                           quote(utf8_prefix(name, 100)))};
}

}  // namespace cadastre::registry
