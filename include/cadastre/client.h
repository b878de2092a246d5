#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cadastre/result.h"
#include "cadastre/schema_type.h"

namespace cadastre {

struct ClientSettings {
  // The nodes of one registry. Each may have a path, such as /registries/NAME or /contexts/NAME,
  // and user:password@. Requests go to the node that last answered.
  std::vector<std::string> urls = {"http://127.0.0.1:8081"};

  // Basic credentials or a bearer token, not both. Neither ever appears in an error.
  std::string username = {};
  std::string password = {};
  std::string bearer_token = {};
  // For tokens that expire: called before each request, from any thread.
  std::function<Result<std::string>()> bearer_token_source = {};

  // PEM files. Without `ca_file` the system's authorities are trusted.
  std::string ca_file = {};
  std::string certificate_file = {};
  std::string key_file = {};

  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  // For one attempt at one node.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  // Further rounds over all the nodes, after a network failure or a status of 408, 429, 500, 502,
  // 503 or 504. A DELETE is repeated only if it cannot have taken effect.
  int retries = 3;
  // The wait before a round is random, between half of this and all of it. It doubles each time.
  std::chrono::milliseconds backoff = std::chrono::seconds(1);
  std::chrono::milliseconds max_backoff = std::chrono::seconds(20);

  size_t cache_bytes = size_t{64} << 20;
  size_t max_answer_bytes = size_t{512} << 20;
};

struct SchemaReference {
  std::string name;  // An Avro full name, a Protobuf import path or a JSON Schema $ref.
  std::string subject;
  int version = 0;

  bool operator==(const SchemaReference&) const = default;
};

// What is sent to register or look up a schema.
struct SchemaDefinition {
  SchemaType type = SchemaType::kAvro;
  std::string text;
  std::vector<SchemaReference> references = {};
  // JSON objects as text; empty means none.
  std::string metadata = {};
  std::string rule_set = {};
};

// What a registry does not say is empty or 0: a read by GUID has no id, and older registries give
// no GUID, and no version for a registration or a read by id.
struct RegisteredSchema : SchemaDefinition {
  int32_t id = 0;
  std::string guid;
  std::string subject;
  int version = 0;
  bool deleted = false;
};

using RegisteredSchemaPtr = std::shared_ptr<const RegisteredSchema>;

inline constexpr int kLatestVersion = -1;

// Percent-encodes one path segment or query value, for Client::request.
std::string url_escape(std::string_view text);

// A client of any registry that has Confluent's REST API. Safe to call from any thread. Copies are
// cheap, and share connections and the cache.
//
// An error has the registry's own code and message, or kUnavailable if no node answered.
// A method marked "cached" asks once, however many threads call it together; after that it makes
// no request and takes no exclusive lock. Failures are not cached, and any delete through this
// client empties the cache.
class Client {
 public:
  enum class Method { kGet, kPost, kPut, kDelete };
  enum class Deleted { kHide, kInclude };
  enum class Deletion { kSoft, kPermanent };
  enum class Normalize { kNo, kYes };

  struct Holder {
    std::string subject;
    int version = 0;

    bool operator==(const Holder&) const = default;
  };

  struct Verdict {
    bool compatible = false;
    std::vector<std::string> messages;
  };

  // An update leaves the empty members as they are.
  struct Config {
    std::optional<std::string> compatibility = {};  // "BACKWARD", "FULL_TRANSITIVE" and so on.
    std::optional<std::string> compatibility_group = {};
    std::optional<std::string> alias = {};
    std::optional<bool> normalize = {};
  };

  struct Association {
    std::string subject;
    std::string association_type;  // "key" or "value".
    std::string lifecycle;         // "STRONG" or "WEAK".
  };

  // Checks the settings, and makes no request.
  static Result<Client> create(ClientSettings settings);

  // Any route: `path` starts with '/', is already escaped and may have a query; `body` is JSON.
  // Gives the text of a successful answer.
  Result<std::string> request(Method method, std::string_view path,
                              std::string_view body = {}) const;

  // Cached. Ids are counted in each context: `subject`, if given, says which one is meant.
  Result<RegisteredSchemaPtr> schema_by_id(int32_t id, std::string_view subject = {}) const;
  // Cached.
  Result<RegisteredSchemaPtr> schema_by_guid(std::string_view guid) const;
  // Cached, except for kLatestVersion.
  Result<RegisteredSchemaPtr> schema_by_version(std::string_view subject, int version,
                                                Deleted deleted = Deleted::kHide) const;
  // Cached. Registering what the subject already has changes nothing and gives the same id.
  Result<RegisteredSchemaPtr> register_schema(std::string_view subject,
                                              const SchemaDefinition& schema,
                                              Normalize normalize = Normalize::kNo) const;
  // Cached. A miss is kSubjectNotFound or kSchemaNotFound.
  Result<RegisteredSchemaPtr> lookup_schema(std::string_view subject,
                                            const SchemaDefinition& schema,
                                            Normalize normalize = Normalize::kNo) const;
  // Against one version, or without one against all that the subject's level asks for.
  Result<Verdict> check_compatibility(std::string_view subject, const SchemaDefinition& schema,
                                      std::optional<int> version = std::nullopt) const;

  Result<std::vector<RegisteredSchema>> schemas(std::string_view subject_prefix = {},
                                                Deleted deleted = Deleted::kHide) const;
  Result<std::vector<std::string>> subjects(std::string_view prefix = {},
                                            Deleted deleted = Deleted::kHide) const;
  Result<std::vector<int>> versions(std::string_view subject,
                                    Deleted deleted = Deleted::kHide) const;
  // The versions that have this id.
  Result<std::vector<Holder>> holders(int32_t id, Deleted deleted = Deleted::kHide) const;
  // The ids of the schemas that refer to this version.
  Result<std::vector<int>> referenced_by(std::string_view subject, int version) const;

  // Each gives what it deleted. A permanent delete needs a soft one first.
  Result<std::vector<int>> delete_subject(std::string_view subject,
                                          Deletion deletion = Deletion::kSoft) const;
  Result<int> delete_version(std::string_view subject, int version,
                             Deletion deletion = Deletion::kSoft) const;

  // An empty subject means the top level. Reads give what is in effect, inherited or not.
  Result<Config> config(std::string_view subject = {}) const;
  Result<void> update_config(std::string_view subject, const Config& changes) const;
  Result<void> delete_config(std::string_view subject) const;
  Result<std::string> mode(std::string_view subject = {}) const;
  // `force` lets a scope that has schemas enter IMPORT.
  Result<void> set_mode(std::string_view subject, std::string_view mode, bool force = false) const;
  Result<void> delete_mode(std::string_view subject) const;

  Result<std::vector<std::string>> contexts() const;
  Result<void> delete_context(std::string_view context) const;

  // The subjects tied to a topic as its "key" or "value"; none on a registry that lacks the route.
  // "-" stands for any Kafka cluster.
  Result<std::vector<Association>> associations(std::string_view topic,
                                                std::string_view association_type,
                                                std::string_view cluster_id = "-") const;

 private:
  struct State;
  explicit Client(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace cadastre
