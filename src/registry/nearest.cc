#include "registry/nearest.h"

#include <fmt/core.h>

#include <algorithm>

#include "schema/finding_list.h"

namespace cadastre::registry {
namespace {

constexpr int kVersionsConsidered = 100;
constexpr size_t kDifferencesShown = 3;

size_t common_start(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

// The bytes that lie between the start and the end that the texts share.
size_t distance(std::string_view a, std::string_view b) {
  const size_t start = common_start(a, b);
  a.remove_prefix(start);
  b.remove_prefix(start);
  const size_t end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return a.size() + b.size() - 2 * end;
}

VersionPtr nearest_version(const Subject& subject, const Content& sought) {
  VersionPtr nearest;
  std::tuple<bool, size_t, bool> least;
  int considered = 0;
  for (const auto* item = subject.versions.last(); item && ++considered <= kVersionsConsidered;
       item = subject.versions.last_before(item->first)) {
    const Content& stored = *item->second->content;
    const std::tuple score(stored.type() != sought.type(),
                           distance(stored.quoted_text(), sought.quoted_text()),
                           item->second->deleted);
    if (nearest && score >= least) continue;
    nearest = item->second;
    least = score;
  }
  return nearest;
}

std::string first_textual_difference(const std::string& stored, std::string_view sought) {
  constexpr size_t kBefore = 20;
  constexpr size_t kShown = 60;
  const size_t shared = common_start(stored, sought);
  const size_t start = utf8_prefix(stored, shared - std::min(shared, kBefore)).size();
  return fmt::format("where it has {}, the request has {}.",
                     quote(utf8_prefix(std::string_view(stored).substr(start), kShown)),
                     quote(utf8_prefix(sought.substr(start), kShown)));
}

std::string how_it_differs(const Catalog& catalog, Analyzer& analyzer, const Sought& sought,
                           const VersionPtr& version) {
  const Content& stored = *version->content;
  const Content& wanted = *sought.content;
  if (stored.type() != wanted.type())
    return fmt::format("it is {} and the request is {}.", name_of(stored.type()),
                       name_of(wanted.type()));
  if (stored.quoted_text() == wanted.quoted_text()) {
    if (stored.references() != wanted.references()) return "it has other references.";
    if (stored.metadata() != wanted.metadata()) return "it has other metadata.";
    if (stored.rule_set() != wanted.rule_set()) return "it has another rule set.";
    return "it is the same schema, but soft-deleted. Register it again.";
  }
  const Result<Findings> findings =
      analyzer.compare(catalog, sought.proposal, version, Level::kBackward, {.harmless_too = true});
  if (!findings || findings->empty())
    return first_textual_difference(stored.text(), sought.proposal.canonical->text());
  std::string sentences = "taking it as old and the request as new:";
  for (const Finding& finding :
       std::span(*findings).first(std::min(findings->size(), kDifferencesShown)))
    sentences += " " + finding.message;
  if (FindingList::is_cut_short(*findings))
    sentences += " (and more)";
  else if (findings->size() > kDifferencesShown)
    sentences += fmt::format(" ({} more)", findings->size() - kDifferencesShown);
  return sentences;
}

}  // namespace

std::string describe_nearest(const Catalog& catalog, Analyzer& analyzer, std::string_view name,
                             const Sought& sought) {
  const Subject* subject = catalog.subjects().find(name);
  if (!subject) return {};
  const VersionPtr version = nearest_version(*subject, *sought.content);
  return fmt::format(". The nearest is version {} (id {}); {}", version->number, version->id,
                     how_it_differs(catalog, analyzer, sought, version));
}

}  // namespace cadastre::registry
