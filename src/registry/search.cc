#include "registry/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>

#include "base/deadline.h"
#include "base/json_fields.h"
#include "registry/names.h"
#include "registry/resolver.h"
#include "registry/search_terms.h"

namespace cadastre::registry {
namespace {

constexpr std::chrono::milliseconds kParsingTime(250);
// For the schemas that others refer to. Apart from the server's cache, which indexing would flush.
constexpr size_t kParsingCacheBytes = 4 << 20;

void for_each_term(const OutlineEntry& part, const auto& visit) {
  const std::string_view path = part.path;
  if (part.kind == OutlineEntry::Kind::kField) {
    visit(path.substr(path.rfind('.') + 1));
    visit(part.type);
  } else {
    visit(path);
  }
  visit(part.doc);
  for (const std::string& tag : part.tags) visit(tag);
}

const VersionPtr& shown_version(const Subject& subject) {
  return subject.latest ? subject.latest : subject.versions.last()->second;
}

using Entry = Catalog::Subjects::Item;

// Ranks what a search finds, and keeps no more of it than the page needs.
class Ranking {
 public:
  enum Rank { kWholeName, kInName, kInSchema, kRanks };

  Ranking(const SearchQuery& query, const MayRead& may_read) : query_(query), may_read_(may_read) {}

  bool admits(const Entry& entry) const {
    return (query_.deleted_too || entry.second.latest) &&
           (!query_.context || context_of(entry.first) == *query_.context) &&
           may_read_(entry.first);
  }

  void offer(const Entry& entry, Rank rank) {
    if (!admits(entry)) return;
    ++total_;
    if (kept_[rank].size() < query_.offset + query_.limit) kept_[rank].push_back(&entry.second);
  }

  SearchResults results() const {
    SearchResults results{.total = total_};
    size_t place = 0;
    for (const std::vector<const Subject*>& subjects : kept_)
      for (const Subject* subject : subjects)
        if (place++ >= query_.offset && results.versions.size() < query_.limit)
          results.versions.push_back(shown_version(*subject));
    return results;
  }

 private:
  const SearchQuery& query_;
  const MayRead& may_read_;
  std::array<std::vector<const Subject*>, kRanks> kept_;
  size_t total_ = 0;
};

}  // namespace

Result<SearchQuery> SearchQuery::of(std::string_view text) {
  SearchQuery query;
  for (const std::string_view word : split(text, ' '))
    if (!trim(word).empty()) query.words.push_back(to_lower(trim(word)));
  if (query.words.size() <= kMostWords) return query;
  return Error{ErrorCode::kBadInput,
               fmt::format("A search takes at most {} words; leave some out.", kMostWords)};
}

size_t SearchQuery::words_in(const OutlineEntry& part) const {
  std::string text;
  for_each_term(part, [&](std::string_view term) { text.append(to_lower(term)) += ' '; });
  return std::ranges::count_if(
      words, [&](const std::string& word) { return text.find(word) != std::string::npos; });
}

std::vector<OutlineEntry> searchable_parts(const Schema& schema, const Content& content) {
  std::vector<OutlineEntry> parts = schema.outline();
  const Json* tags = member(content.metadata(), "tags");
  if (!tags || !tags->is_object()) return parts;
  for (const auto& [path, names] : tags->as_object()) {
    OutlineEntry& part = parts.emplace_back(OutlineEntry{.path = path});
    for (const Json& name : names.as_array()) part.tags.push_back(name.as_string());
  }
  return parts;
}

struct SearchIndex::Tables {
  struct Row {
    const Entry* entry;
    uint64_t revision;
    SearchTerms::Id name;
    bool parsed = false;
    // The schema's terms, as a range of `uses`.
    size_t first_use = 0;
    size_t end_use = 0;
  };

  void follow(const Catalog& latest);
  void parse_some(const RegistrySettings& settings);

  std::mutex mutex;
  // What the rows point into; a row for each of its subjects, in order.
  Catalog catalog;
  std::vector<Row> rows;
  SearchTerms terms;
  std::vector<SearchTerms::Id> uses;
  // Since `terms` and `uses` were last emptied. Their entries stay behind.
  size_t dropped_rows = 0;
};

void SearchIndex::Tables::follow(const Catalog& latest) {
  if (latest.epoch() == catalog.epoch() && latest.version_count() == catalog.version_count())
    return;
  if (dropped_rows > rows.size()) {
    rows = {};
    terms = {};
    uses = {};
    dropped_rows = 0;
  }
  std::vector<Row> next;
  next.reserve(latest.subjects().size());
  size_t kept = 0;
  auto old = rows.begin();
  for (const Entry& entry : latest.subjects()) {
    const uint64_t revision = entry.second.revision;
    while (old != rows.end() && old->revision != revision &&
           !Utf16Less{}(entry.first, old->entry->first))
      ++old;
    if (old != rows.end() && old->revision == revision) {
      next.emplace_back(*old++).entry = &entry;
      ++kept;
    } else {
      next.push_back({&entry, revision, terms.add(entry.first)});
    }
  }
  dropped_rows += rows.size() - kept;
  rows = std::move(next);
  catalog = latest;
}

void SearchIndex::Tables::parse_some(const RegistrySettings& settings) {
  const Deadline deadline(kParsingTime);
  SchemaCache cache(kParsingCacheBytes);
  // An outline holds nothing of the schemas that were referred to.
  const MayRead read_all = [](std::string_view) { return true; };
  for (Row& row : rows) {
    if (row.parsed) continue;
    const VersionPtr& version = shown_version(row.entry->second);
    Resolver resolver(catalog, cache, settings, read_all);
    const Result<Resolver::Node*> node = resolver.follow(version);
    const Result<SchemaPtr> schema = node ? resolver.parse(**node) : node.error();
    // A stored text that does not parse is found by its subject's name.
    std::vector<SearchTerms::Id> ids;
    if (schema)
      for (const OutlineEntry& part : searchable_parts(**schema, *version->content))
        for_each_term(part, [&](std::string_view term) { ids.push_back(terms.add(term)); });
    std::ranges::sort(ids);
    row.first_use = uses.size();
    uses.insert(uses.end(), ids.begin(), std::unique(ids.begin(), ids.end()));
    row.end_use = uses.size();
    row.parsed = true;
    if (deadline.passed_now()) return;
  }
}

SearchIndex::SearchIndex() : tables_(std::make_unique<Tables>()) {}
SearchIndex::~SearchIndex() = default;

SearchResults SearchIndex::search(const Catalog& catalog, const RegistrySettings& settings,
                                  const SearchQuery& query, const MayRead& may_read) {
  Ranking ranking(query, may_read);
  if (query.words.empty()) {
    for (const Entry& entry : catalog.subjects()) ranking.offer(entry, Ranking::kInName);
    return ranking.results();
  }

  const std::lock_guard lock(tables_->mutex);
  tables_->follow(catalog);
  tables_->parse_some(settings);
  const std::vector<uint8_t> bits = tables_->terms.containing(query.words);
  const unsigned all_words = (1U << query.words.size()) - 1;
  size_t pending = 0;
  for (const Tables::Row& row : tables_->rows) {
    if (!row.parsed && ranking.admits(*row.entry)) ++pending;
    unsigned found = bits[row.name];
    if (found == all_words) {
      const bool whole = equals_ignoring_case(split_subject(row.entry->first).name, query.words[0]);
      ranking.offer(*row.entry, whole ? Ranking::kWholeName : Ranking::kInName);
      continue;
    }
    for (size_t use = row.first_use; use < row.end_use; ++use) found |= bits[tables_->uses[use]];
    if (found == all_words) ranking.offer(*row.entry, Ranking::kInSchema);
  }
  SearchResults results = ranking.results();
  results.pending = pending;
  return results;
}

}  // namespace cadastre::registry
