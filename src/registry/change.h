#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "registry/config.h"
#include "registry/content.h"

namespace cadastre::registry {

// Ties a subject to a resource, such as a topic, in a role, such as its key or its value.
struct Association {
  std::string resource_name;
  std::string resource_namespace;
  std::string resource_type;
  std::string role;  // The API's `associationType`.
  std::string subject;
  std::string resource_id;
  std::string guid;
  bool strong = false;  // It owns its subject.
  bool frozen = false;  // Its subject takes no new versions.
  int64_t created_ms = 0;
  bool operator==(const Association&) const = default;
};

using AssociationPtr = std::shared_ptr<const Association>;
using ConfigPtr = std::shared_ptr<const Config>;

// What one record says. A null pointer, an empty optional or `exists = false` is a tombstone.
struct VersionChange {
  std::string subject;
  int number = 0;
  VersionPtr version;
};

struct ConfigChange {
  std::string scope;
  ConfigPtr config;
};

struct ModeChange {
  std::string scope;
  std::optional<Mode> mode;
};

struct ContextChange {
  std::string context;
  bool exists = true;
};

struct AssociationChange {
  AssociationPtr association;
  bool exists = true;
};

// These three are kept in the system log.
struct RegistryChange {
  bool exists = true;
};

struct HighestIdChange {
  std::string context;
  int id = 0;
};

// A record that is not about a registry, and that the catalog ignores.
struct SystemRecordChange {
  std::string key;
  std::optional<std::string> value;
};

// These are read from other registries' logs, and never written.
struct SoftDeleteUpTo {
  std::string subject;
  int number = 0;
};

struct ClearSoftDeleted {
  std::string scope;
};

struct NoChange {};

using Change = std::variant<NoChange, VersionChange, ConfigChange, ModeChange, ContextChange,
                            AssociationChange, RegistryChange, HighestIdChange, SystemRecordChange,
                            SoftDeleteUpTo, ClearSoftDeleted>;

inline Change put_version(VersionPtr version) {
  return VersionChange{version->subject, version->number, version};
}

inline Change erase_version(const Version& version) {
  return VersionChange{version.subject, version.number, nullptr};
}

inline Change soft_delete(const Version& version, int64_t timestamp_ms) {
  auto deleted = std::make_shared<Version>(version);
  deleted->deleted = true;
  deleted->timestamp_ms = timestamp_ms;
  return put_version(std::move(deleted));
}

}  // namespace cadastre::registry
