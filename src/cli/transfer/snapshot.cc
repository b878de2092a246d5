#include "cli/transfer/snapshot.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/errors.h"
#include "base/text.h"
#include "base/try.h"
#include "cli/command.h"
#include "cli/json_view.h"
#include "registry/names.h"
#include "registry/records.h"

namespace cadastre::cli {
namespace {

using namespace registry;

constexpr std::string_view kFormat = "cadastre-export";
constexpr int kFormatVersion = 1;

Result<Change> decode_keeping_guid(const Json& key, Json value, int64_t timestamp_ms) {
  Change change = TRY(decode_change(key, &value, timestamp_ms));
  const auto* put = std::get_if<VersionChange>(&change);
  const std::optional<Md5> guid = from_uuid(text_at(value, "guid"));
  if (!put || !guid || *guid == put->version->content->guid()) return change;
  value.set("md5", to_base64(as_bytes(*guid)));
  return decode_change(key, &value, timestamp_ms);
}

}  // namespace

Result<Snapshot> Snapshot::read(std::string_view lines) {
  std::vector<std::string_view> all = split(lines, '\n');
  while (!all.empty() && trim(all.back()).empty()) all.pop_back();
  const auto parsed_or_null = [](std::string_view line) {
    Result<Json> json = parse_json(line);
    return json ? std::move(*json) : Json();
  };
  Snapshot snapshot;
  TRY(snapshot.read_header(all.empty() ? Json() : parsed_or_null(all.front())));
  const Json end = parsed_or_null(all.back());
  if (value_at(end, "end") != true)
    return bad_input(fmt::format(
        "it is cut off or damaged: line {} is the last, and is not the end line", all.size()));

  const auto add_line = [&](std::string_view text) -> Result<void> {
    if (!is_utf8(text)) return bad_input("it is not UTF-8 text");
    const Json line = TRY(parse_json(text));
    if (!value_at(line, "key").is_object() || !value_at(line, "value").is_object())
      return bad_input("a record needs a key and a value");
    return snapshot.add(value_at(line, "key"), value_at(line, "value"), integer_at(line, "ts"));
  };
  for (size_t at = 1; at + 1 < all.size(); ++at) {
    if (trim(all[at]).empty()) continue;
    if (const Result<void> added = add_line(all[at]); !added)
      return at_place(fmt::format("record on line {}", at + 1), added.error());
  }
  if (value_at(end, "records") != snapshot.size())
    return bad_input(fmt::format("it is not whole: its end line counts {} records, but it has {}",
                                 value_at(end, "records").dump(), snapshot.size()));
  return snapshot;
}

Result<void> Snapshot::read_header(const Json& header) {
  if (text_at(header, "format") != kFormat)
    return bad_input(
        "it does not start with the header line that `cadastre export` writes. An export is UTF-8 "
        "text: unpack a compressed one first");
  if (integer_at(header, "version") != kFormatVersion)
    return bad_input(fmt::format("it has version {} of the format, and this program reads only {}",
                                 value_at(header, "version").dump(), kFormatVersion));
  const Json& ids = value_at(header, "maxIds");
  if (!ids.is_object()) return bad_input("line 1: \"maxIds\" is not an object");
  for (const auto& [context, value] : ids.as_object()) {
    const int64_t id = value.to_integer().value_or(-1);
    if (id < 0 || id > INT32_MAX) return bad_input("line 1: " + value.dump() + " is not an id");
    raise_highest_id(TRY(parse_context(context)), id);
  }
  return {};
}

Result<void> Snapshot::add(const Json& key, Json value, int64_t timestamp_ms) {
  const Change change = TRY(decode_keeping_guid(key, std::move(value), timestamp_ms));
  Record record = encode_change(change, {}, timestamp_ms);
  if (!record.value) return bad_input("an export holds no record of this key type");
  if (!index_of_key_.emplace(record.key, records_.size()).second)
    return bad_input(record.key + " comes twice");
  Entry& entry = records_.emplace_back(
      Entry{std::move(record.key), std::move(*record.value), timestamp_ms, {}});

  const auto* put = std::get_if<VersionChange>(&change);
  if (!put) return {};
  const Version& version = *put->version;
  const std::string context(context_of(version.subject));
  for (const auto& [name, subject, number] : version.content->references())
    entry.referenced_keys.push_back(
        key_of(VersionChange{subject_seen_from(context, subject), number, nullptr}, {}));
  raise_highest_id(context, version.id);
  // The server sees one chunk at a time, so it would notice this only after taking the first.
  const std::string digest(as_bytes(sha256({version.content->json_without_guid()})));
  if (digest_of_id_.try_emplace({context, version.id}, digest).first->second == digest) return {};
  return bad_input(fmt::format("version {} of subject {} has id {}, which another schema has too",
                               version.number, quote(version.subject), version.id));
}

void Snapshot::raise_highest_id(std::string_view context, int64_t id) {
  if (id <= 0) return;
  int64_t& highest = highest_ids_[std::string(context)];
  highest = std::max(highest, id);
}

const Snapshot::Entry* Snapshot::find(const std::string& key) const {
  const auto found = index_of_key_.find(key);
  return found == index_of_key_.end() ? nullptr : &records_[found->second];
}

std::vector<const Snapshot::Entry*> Snapshot::in_reference_order() const {
  struct Visit {
    const Entry* entry;
    size_t next_reference = 0;
  };
  std::vector<const Entry*> order;
  std::vector<bool> seen(records_.size());
  std::vector<Visit> path;
  const auto enter = [&](const Entry* entry) {
    if (!entry || seen[entry - records_.data()]) return;
    seen[entry - records_.data()] = true;
    path.push_back({entry});
  };
  for (const Entry& root : records_) {
    for (enter(&root); !path.empty();) {
      Visit& visit = path.back();
      if (visit.next_reference < visit.entry->referenced_keys.size()) {
        enter(find(visit.entry->referenced_keys[visit.next_reference++]));
      } else {
        order.push_back(visit.entry);
        path.pop_back();
      }
    }
  }
  return order;
}

std::vector<std::string> Snapshot::chunks(size_t most_bytes) const {
  Json::Object ids;
  for (const auto& [context, id] : highest_ids_) ids.push_back({context, id});
  const std::string header =
      Json(Json::Object{{"format", kFormat}, {"version", kFormatVersion}, {"maxIds", ids}}).dump() +
      "\n";
  std::vector<std::string> chunks = {header};
  for (const Entry* entry : in_reference_order()) {
    const std::string line = fmt::format("{{\"key\":{},\"value\":{},\"ts\":{}}}\n", entry->key,
                                         entry->value, entry->timestamp_ms);
    if (chunks.back().size() + line.size() > most_bytes && chunks.back() != header)
      chunks.push_back(header);
    chunks.back() += line;
  }
  return chunks;
}

std::vector<std::string> Snapshot::missing_from(const Snapshot& copy) const {
  std::vector<std::string> sentences;
  for (const auto& [context, id] : highest_ids_) {
    const auto found = copy.highest_ids_.find(context);
    if (found == copy.highest_ids_.end() || found->second < id)
      sentences.push_back(fmt::format("Context {} could issue id {} again.", quote(context), id));
  }
  for (const Entry& entry : records_) {
    const Entry* other = copy.find(entry.key);
    if (!other || other->value != entry.value)
      sentences.push_back(
          fmt::format("The record {} {}.", entry.key, other ? "differs" : "is missing"));
  }
  return sentences;
}

}  // namespace cadastre::cli
