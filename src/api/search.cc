#include "registry/search.h"

#include <fmt/core.h>

#include <map>

#include "api/call.h"
#include "api/ui.h"
#include "base/try.h"
#include "registry/names.h"

namespace cadastre::api {
namespace {

constexpr size_t kDefaultResults = 50;
constexpr size_t kMostResults = 1000;
constexpr size_t kMostParts = 3;
constexpr size_t kLongestDoc = 300;

Result<SearchQuery> read_query(const Call& call) {
  SearchQuery query = TRY(SearchQuery::of(call.text("q")));
  if (call.target.parameter("context"))
    query.context = TRY(parse_context(call.text("context")));
  else if (call.address.has_context_prefix)
    query.context = call.address.context;
  query.deleted_too = call.flag("deleted");
  const Page page = TRY(call.page());
  query.offset = page.offset;
  query.limit = page.limit == SIZE_MAX ? kDefaultResults : page.limit;
  if (query.limit <= kMostResults) return query;
  return Error{ErrorCode::kBadInput,
               fmt::format("A search gives at most {} results at a time; go on with \"offset\".",
                           kMostResults)};
}

// Those with the most words first.
Json matching_parts(const Call& call, const SearchQuery& query, const VersionPtr& version) {
  Json::Array best;
  if (query.words.empty()) return best;
  const Result<SchemaPtr> schema = call.analyzer().parse_stored(call.catalog(), version);
  if (!schema) return best;
  std::multimap<size_t, OutlineEntry, std::greater<>> parts;
  for (OutlineEntry& part : searchable_parts(**schema, *version->content))
    if (const size_t words = query.words_in(part)) parts.emplace(words, std::move(part));
  for (auto& [words, part] : parts) {
    if (best.size() == kMostParts) break;
    part.doc.resize(utf8_prefix(part.doc, kLongestDoc).size());
    best.push_back(part_json(part));
  }
  return best;
}

// If the query is an id or a GUID, a version that has it, for each context.
Json holders_json(const Call& call, const SearchQuery& query) {
  Json::Array found;
  if (query.words.size() != 1) return found;
  std::vector<VersionPtr> holders;
  if (const std::optional<Md5> guid = from_uuid(query.words[0]))
    holders = find_by_guid(call.catalog(), *guid, call.may_read());
  else if (const std::optional<int> id = parse_number<int>(query.words[0]))
    for (const std::string& context : context_names(call.catalog()))
      holders.push_back(find_by_id(call.catalog(), *id, qualify(context, ""), call.may_read()));
  for (const VersionPtr& holder : holders)
    if (holder && (!query.context || context_of(holder->subject) == *query.context))
      found.push_back(summary_json(*holder));
  return found;
}

Result<void> search(Call& call) {
  const SearchQuery query = TRY(read_query(call));
  const auto index = call.backend.search_indexes.of(*call.state, call.address.registry);
  const SearchResults found =
      index->search(call.catalog(), call.backend.settings, query, call.may_read());
  Json::Array results;
  for (const VersionPtr& version : found.versions)
    results.emplace_back(summary_json(*version))
        .set("matches", matching_parts(call, query, version));
  return call.answer(Json::Object{{"total", found.total},
                                  {"pending", found.pending},
                                  {"byId", holders_json(call, query)},
                                  {"results", std::move(results)}});
}

}  // namespace

void add_search_routes(Routes& routes) {
  routes.push_back(
      {http::Method::kGet, "/cadastre/search", Access::kMember, Lane::kListing, search});
}

}  // namespace cadastre::api
