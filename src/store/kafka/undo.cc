#include "store/kafka/undo.h"

#include <spdlog/spdlog.h>

#include <set>

#include "base/json.h"
#include "base/try.h"
#include "store/kafka/consumer.h"

namespace cadastre::store::kafka {
namespace {

// A key without what differs between its spellings.
struct Meaning {
  explicit Meaning(std::string_view key) : identity(key) {
    Result<Json> parsed = parse_json(key);
    if (!parsed || !parsed->is_object()) return;
    has_seq = parsed->find("seq") != nullptr;
    std::erase_if(parsed->as_object(), [](const Json::Member& member) {
      return member.value.is_null() || member.key == "magic" || member.key == "seq" ||
             member.key == "node";
    });
    parsed->sort_keys();
    identity = parsed->dump();
    if (const Json* found = parsed->find("keytype")) type = found->dump();
    if (const Json* found = parsed->find("subject")) subject = found->dump();
  }

  // Whether a record under this key changes what an earlier one under `other` stands for.
  bool affects(const Meaning& other) const {
    return type == R"("CLEAR_SUBJECT")" ||
           (type == R"("DELETE_SUBJECT")" && subject == other.subject);
  }

  bool acts_on_others() const { return affects(*this); }

  std::string identity;
  std::string type;
  std::string subject;
  bool has_seq = false;
};

struct Touched {
  Meaning meaning;
  std::set<std::string> spellings;
  // The latest committed record, and whether writing it again would mean the same.
  Record committed{std::string(kDefaultLog)};
  bool repeatable = true;
};
using TouchedKeys = std::map<std::string, Touched>;

Result<void> scan(const Cluster& cluster, Isolation isolation, int64_t from, int64_t to,
                  const std::function<void(const Entry&)>& visit) {
  const std::unique_ptr<Consumer> consumer = TRY(Consumer::create(cluster, isolation));
  consumer->add(std::string(kDefaultLog), from == 0 ? RD_KAFKA_OFFSET_BEGINNING : from);
  int64_t position = from;
  return consumer->poll_until({visit, [&](std::string_view, int64_t end) { position = end; }},
                              [&] { return position >= to; });
}

void note_committed(TouchedKeys& keys, const RecordView& record) {
  const Meaning meaning(record.key);
  if (const auto found = keys.find(meaning.identity); found != keys.end()) {
    Touched& touched = found->second;
    touched.committed = {std::string(kDefaultLog), std::string(record.key),
                         std::optional<std::string>(record.value), record.timestamp_ms};
    touched.repeatable = !meaning.has_seq;
  } else if (meaning.acts_on_others()) {
    for (auto& [identity, touched] : keys)
      if (touched.committed.value && meaning.affects(touched.meaning)) touched.repeatable = false;
  }
}

}  // namespace

Result<std::vector<Record>> undo_aborted_records(const Cluster& cluster, int64_t committed_end,
                                                 int64_t log_end) {
  std::vector<Record> undo;
  if (log_end <= committed_end + 1) return undo;  // There is room for the marker only.
  TouchedKeys keys;
  TRY(scan(cluster, Isolation::kUncommitted, committed_end, log_end, [&](const Entry& entry) {
    if (entry.writer != Writer::kFenced || entry.record.key == kNoopKey) return;
    const Meaning meaning(entry.record.key);
    if (meaning.acts_on_others()) return;  // Cadastre only erases these, which has no effect.
    keys.try_emplace(meaning.identity, Touched{meaning})
        .first->second.spellings.emplace(entry.record.key);
  }));
  if (keys.empty()) return undo;
  TRY(scan(cluster, Isolation::kCommitted, 0, log_end,
           [&](const Entry& entry) { note_committed(keys, entry.record); }));

  for (const auto& [identity, touched] : keys) {
    if (!touched.repeatable) {
      spdlog::warn(
          "An aborted write to {} stays visible to readers of uncommitted records. Run Confluent "
          "on this topic only with kafkastore.isolation.level=read_committed.",
          quote(identity));
    } else if (touched.committed.value) {
      undo.push_back(touched.committed);
    } else {
      for (const std::string& key : touched.spellings)
        undo.push_back({std::string(kDefaultLog), key});
    }
  }
  spdlog::info("Undoing an aborted write to {} keys.", keys.size());
  return undo;
}

}  // namespace cadastre::store::kafka
