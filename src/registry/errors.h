#pragma once

#include <string_view>

#include "cadastre/result.h"
#include "registry/content.h"

// The registry's refusals. Clients match on Confluent's codes and wording, oddities included.
namespace cadastre::registry {

Error registry_not_found(std::string_view name);
Error subject_not_found(std::string_view subject);
Error version_not_found(int number);
Error schema_not_found();
Error schema_not_found(std::string_view id_or_guid);
Error invalid_version(std::string_view written);
Error invalid_schema(std::string_view cause);

Error subject_soft_deleted(std::string_view subject);
Error subject_not_soft_deleted(std::string_view subject);
Error version_soft_deleted(const Version& version);
Error version_not_soft_deleted(const Version& version);
Error still_referenced(const Version& version);
Error subject_has_association(std::string_view subject);

// `state` continues "Subject S in context C", as in "is in read-only mode".
Error wrong_mode(std::string_view scope, std::string_view state);
Error read_only(std::string_view scope);
Error id_taken(std::string_view context, int id);

Error overloaded();

}  // namespace cadastre::registry
