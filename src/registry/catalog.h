#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/persistent_map.h"
#include "base/text.h"
#include "cadastre/result.h"
#include "registry/change.h"

namespace cadastre::registry {

// Exists while it has a version, soft-deleted or not.
struct Subject {
  PersistentMap<int, VersionPtr> versions;
  // By the shape of the text and the number. Avro versions with references are also filed under
  // kInlinable, because a text of any shape may be one of them with its references written out.
  PersistentMap<std::pair<uint64_t, int64_t>, VersionPtr> by_shape;
  static constexpr uint64_t kInlinable = 0;
  // The highest live version; null if all are soft-deleted.
  VersionPtr latest;
  size_t live_count = 0;
  // Changes with every change to the subject, and never to an earlier value.
  uint64_t revision = 0;

  // `number` may be kLatest, which is always live. Null if there is no such version.
  VersionPtr find(int number, bool deleted_too) const;
  // The next live version down; null if there is none.
  VersionPtr live_below(int number) const;
};

// A space of ids.
struct Context {
  // By id, subject and number.
  PersistentMap<std::tuple<int, std::string, int>, VersionPtr> holders;
  // The content is that of the id's first holder, which keeps it alive.
  PersistentMap<std::pair<Md5, int>, const Content*> by_guid;
  // Of all that were ever used here.
  int highest_id = 0;
  int highest_id_in_system_log = 0;
  bool has_record = false;

  bool exists() const { return has_record || !holders.empty(); }
  // Some version with this id, a live one if one is near; null if the id is not in use.
  VersionPtr holder(int id) const;
  // The highest version of `subject` with this id, a live one if there is one.
  VersionPtr holder(int id, std::string_view subject) const;
  std::vector<VersionPtr> all_holders(int id) const;
  // Ascending. Only imports give one content several ids.
  std::vector<int> ids_of(const Content& content) const;
};

// One registry, as its log has made it. A copy costs next to nothing and is independent.
class Catalog {
 public:
  using Subjects = PersistentMap<std::string, Subject, Utf16Less>;
  using Contexts = PersistentMap<std::string, Context, Utf16Less>;
  using Configs = PersistentMap<std::string, ConfigPtr, Utf16Less>;
  using Modes = PersistentMap<std::string, Mode, Utf16Less>;
  enum class AssociationIndex { kResourceName, kResourceId, kSubject };

  // The only way to change a catalog. It refuses, and changes nothing for, a version whose id
  // stands for another text already.
  Result<void> apply(const Change& change);
  // For a record that could not be applied: its id is never issued.
  void reserve_id(const std::string& context, int id);

  // False for a deleted registry, of which only the highest ids remain.
  bool exists() const { return exists_; }
  // Changes with every change but the addition of a version, and never to an earlier value.
  uint64_t epoch() const { return epoch_; }
  size_t version_count() const { return version_count_; }

  const Subjects& subjects() const { return subjects_; }
  // Deleted contexts stay, for their highest id.
  const Contexts& contexts() const { return contexts_; }
  const Configs& configs() const { return configs_; }
  const Modes& modes() const { return modes_; }

  VersionPtr version(std::string_view subject, int number, bool deleted_too) const;
  // The versions that refer directly to `target`.
  std::vector<VersionPtr> referrers(const Version& target) const;
  std::vector<AssociationPtr> associations(AssociationIndex index, std::string_view value) const;
  std::vector<AssociationPtr> all_associations() const;

  // The first record that exists for the scope, its context or the global scope, else the default.
  const Config& effective_config(std::string_view scope) const;
  Mode effective_mode(std::string_view scope) const;

  // What the system log must say for no id to be issued again once the log is compacted.
  std::vector<Change> unrecorded_highest_ids() const;

 private:
  Result<void> set_version(VersionPtr version);
  void erase_version(const std::string& subject, int number);
  void set_association(const AssociationChange& change);
  void clear_soft_deleted(std::string_view scope);

  bool exists_ = false;
  uint64_t epoch_ = 0;
  size_t version_count_ = 0;
  Subjects subjects_;
  Contexts contexts_;
  Configs configs_;
  Modes modes_;
  // By the subject and number of the target, then of the referrer.
  PersistentMap<std::tuple<std::string, int, std::string, int>, VersionPtr> referrers_;
  // By index, indexed value and record key.
  PersistentMap<std::tuple<AssociationIndex, std::string, std::string>, AssociationPtr>
      associations_;
  // By context: the highest id, where it was deleted and the system log lacks it.
  PersistentMap<std::string, int> unrecorded_ids_;
};

// Whether a subject lies in a scope, where the top level, like the global scope, spans all.
bool scope_covers(std::string_view scope, std::string_view subject);

}  // namespace cadastre::registry
