#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "store/store.h"

// How logs and writes are laid out in topics; docs/storage-formats.md has the whole picture.
namespace cadastre::store::kafka {

// The store's own records in the system topic. The replica never sees them.
inline constexpr std::string_view kOwnKeyPrefix = "cadastre/";
// Followed by a log's name. The value is the offset after the write's last record in that log.
inline constexpr std::string_view kEndKeyPrefix = "cadastre/end/";
// The value is a term's random name, a space and the leader's URL.
inline constexpr std::string_view kLeaderKey = "cadastre/leader";
// The last record of every write. The value is the format version.
inline constexpr std::string_view kWriteKey = "cadastre/write";
inline constexpr std::string_view kFormatVersion = "1";

// Confluent's record that changes nothing.
inline constexpr std::string_view kNoopKey = R"({"keytype":"NOOP","magic":0})";

// A header on every record that Cadastre writes.
inline constexpr const char* kWriterHeader = "cadastre";
inline constexpr std::string_view kFencedWriter = "fenced";
inline constexpr std::string_view kUnfencedWriter = "unfenced";
enum class Writer { kForeign, kFenced, kUnfenced };

// A record as it was read. An empty value, which is how Karapace deletes, has become none.
struct Entry {
  RecordView record;
  int64_t offset = 0;
  Writer writer = Writer::kForeign;
};

// An offset for each of some logs.
using Offsets = std::map<std::string, int64_t, std::less<>>;

struct Layout {
  // From kafka://BROKERS/TOPIC.
  static Result<Layout> parse(std::string_view location);

  std::string topic_of(std::string_view log) const;
  std::optional<std::string> log_of(std::string_view topic) const;

  std::string brokers;
  std::string default_topic;
};

}  // namespace cadastre::store::kafka
