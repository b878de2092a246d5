#include "registry/errors.h"

#include <fmt/core.h>

#include "registry/names.h"

namespace cadastre::registry {

using enum ErrorCode;

Error registry_not_found(std::string_view name) {
  return {kRegistryNotFound,
          fmt::format("Registry '{}' not found. Create it with POST /registries.", name)};
}

Error subject_not_found(std::string_view subject) {
  return {kSubjectNotFound, fmt::format("Subject '{}' not found.", subject)};
}

Error version_not_found(int number) {
  return {kVersionNotFound, fmt::format("Version {} not found.", number)};
}

Error schema_not_found() { return {kSchemaNotFound, "Schema not found"}; }

Error schema_not_found(std::string_view id_or_guid) {
  return {kSchemaNotFound, fmt::format("Schema {} not found", id_or_guid)};
}

Error invalid_version(std::string_view written) {
  return {kInvalidVersion,
          fmt::format("The specified version '{}' is not a valid version id. Allowed values are "
                      "between [1, 2^31-1] and the string \"latest\"",
                      written)};
}

Error invalid_schema(std::string_view cause) { return {kInvalidSchema, std::string(cause)}; }

Error subject_soft_deleted(std::string_view subject) {
  return {kSubjectSoftDeleted,
          fmt::format("Subject '{}' was soft deleted.Set permanent=true to delete permanently",
                      subject)};
}

Error subject_not_soft_deleted(std::string_view subject) {
  return {
      kSubjectNotSoftDeleted,
      fmt::format("Subject '{}' was not deleted first before being permanently deleted", subject)};
}

Error version_soft_deleted(const Version& version) {
  return {kVersionSoftDeleted,
          fmt::format(
              "Subject '{}' Version {} was soft deleted.Set permanent=true to delete permanently",
              version.subject, version.number)};
}

Error version_not_soft_deleted(const Version& version) {
  return {
      kVersionNotSoftDeleted,
      fmt::format("Subject '{}' Version {} was not deleted first before being permanently deleted",
                  version.subject, version.number)};
}

Error still_referenced(const Version& version) {
  return {kReferenced, fmt::format("One or more references exist to the schema "
                                   "{{magic=1,keytype=SCHEMA,subject={},version={}}}.",
                                   version.subject, version.number)};
}

Error subject_has_association(std::string_view subject) {
  return {kSubjectHasAssociation,
          fmt::format("Subject '{}' has an association. Delete the association first.", subject)};
}

Error wrong_mode(std::string_view scope, std::string_view state) {
  return {kNotPermitted,
          fmt::format("Subject {} in context {} {}", scope, qualify(context_of(scope), ""), state)};
}

Error read_only(std::string_view scope) { return wrong_mode(scope, "is in read-only mode"); }

Error id_taken(std::string_view context, int id) {
  return {kNotPermitted,
          fmt::format("Overwrite new schema with id {} in context {} is not permitted.", id,
                      qualify(context, ""))};
}

Error overloaded() {
  return {kUnavailable, "Too many requests are waiting. Nothing was changed; try again shortly."};
}

}  // namespace cadastre::registry
