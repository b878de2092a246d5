#include "registry/match.h"

#include <algorithm>

#include "base/try.h"
#include "registry/errors.h"
#include "registry/metadata.h"
#include "registry/names.h"
#include "registry/nearest.h"
#include "registry/queries.h"

namespace cadastre::registry {
namespace {

// The version property counts only where both sides have it, or the request claims a wrong one.
bool same_metadata(const Json& sought, const Version& version) {
  const Json& stored = version.content->metadata();
  const auto sought_number = metadata_property(sought, kVersionProperty);
  if (sought_number.has_value() == metadata_property(stored, kVersionProperty).has_value())
    return sought == stored;
  if (sought_number && *sought_number != std::to_string(version.number)) return false;
  return without_property(sought, kVersionProperty) == without_property(stored, kVersionProperty);
}

// The highest equivalent version among those filed under `shape`.
Result<VersionPtr> highest_equivalent(const Catalog& catalog, Analyzer& analyzer,
                                      const Subject& subject, uint64_t shape, const Sought& sought,
                                      bool deleted_too) {
  for (const auto* item = subject.by_shape.last_before(std::pair(shape, INT64_MAX));
       item && item->first.first == shape; item = subject.by_shape.last_before(item->first)) {
    const VersionPtr& version = item->second;
    if ((deleted_too || !version->deleted) &&
        TRY(is_equivalent(catalog, analyzer, sought, version)))
      return version;
  }
  return VersionPtr();
}

// As it is, then with what a registration would inherit and merge.
Result<Match> find_as_registered(const Catalog& catalog, Analyzer& analyzer,
                                 std::string_view subject, const SchemaRequest& request,
                                 bool deleted_too) {
  if (trim(request.text).empty()) return Match();
  Sought sought = TRY(read_sought(catalog, analyzer, subject, request));
  Match match = TRY(find_match(catalog, analyzer, subject, sought, deleted_too));
  const VersionPtr latest = catalog.version(subject, kLatest, false);
  if (match.version || !latest) return match;

  const Config& config = catalog.effective_config(subject);
  const Attributes& given = request.attributes;
  Json inherited = latest->content->metadata();
  if (metadata_property(inherited, kVersionProperty))
    inherited = without_property(inherited, kVersionProperty);
  const ContentPtr filled = analyzer.content_of(
      sought.proposal,
      config.effective_metadata(given.metadata.is_null() ? inherited : given.metadata),
      config.effective_rule_set(given.rule_set.is_null() ? latest->content->rule_set()
                                                         : given.rule_set));
  if (filled == sought.content) return match;
  return find_match(catalog, analyzer, subject, {sought.proposal, filled}, deleted_too);
}

}  // namespace

Result<bool> is_equivalent(const Catalog& catalog, Analyzer& analyzer, const Sought& sought,
                           const VersionPtr& version) {
  const Content& wanted = *sought.content;
  const Content& stored = *version->content;
  if (wanted.type() != stored.type() || wanted.rule_set() != stored.rule_set() ||
      (!wanted.references().empty() && wanted.references() != stored.references()) ||
      !same_metadata(wanted.metadata(), *version))
    return false;
  if (wanted.quoted_text() == stored.quoted_text()) return true;
  return analyzer.equivalent(catalog, sought.proposal, version);
}

Result<Match> find_match(const Catalog& catalog, Analyzer& analyzer, std::string_view name,
                         const Sought& sought, bool deleted_too) {
  const Subject* subject = catalog.subjects().find(name);
  if (!subject) return Match();
  const Context& context = *catalog.contexts().find(context_of(name));
  VersionPtr best;
  const auto consider = [&](const VersionPtr& version) {
    if (version && (deleted_too || !version->deleted) && (!best || best->number < version->number))
      best = version;
  };
  for (const int id : context.ids_of(*sought.content)) consider(context.holder(id, name));
  if (best) return Match{best, false};

  const Content& content = *sought.content;
  consider(
      TRY(highest_equivalent(catalog, analyzer, *subject, content.shape(), sought, deleted_too)));
  if (content.references().empty())
    consider(TRY(
        highest_equivalent(catalog, analyzer, *subject, Subject::kInlinable, sought, deleted_too)));
  return Match{best, true};
}

Result<Sought> read_sought(const Catalog& catalog, Analyzer& analyzer, std::string_view subject,
                           const SchemaRequest& request) {
  const Config& config = catalog.effective_config(subject);
  const Reading reading = is_importing(catalog.effective_mode(subject))
                              ? Reading{Strictness::kStored, request.normalize}
                              : Reading{Strictness::kValid, request.normalize || config.normalize(),
                                        config.validate_fields()};
  const Attributes& given = request.attributes;
  const Proposal& proposal =
      *TRY(analyzer.parse(catalog, context_of(subject), request.text, given, reading));
  return Sought{proposal, analyzer.content_of(proposal, given.metadata, given.rule_set)};
}

bool names_latest_reference(const SchemaRequest& request) {
  return std::ranges::any_of(request.attributes.references, [](const Reference& reference) {
    return reference.version == kLatest;
  });
}

Result<Match> look_up(const Catalog& catalog, Analyzer& analyzer, std::string_view subject,
                      const SchemaRequest& request, bool deleted_too) {
  Result<Match> match = find_as_registered(catalog, analyzer, subject, request, deleted_too);
  if (match && match->version) {
    match->stable = !names_latest_reference(request);
    return match;
  }
  // References that resolve nowhere in the default context may resolve in another.
  for (const std::string& other : same_name_elsewhere(catalog, subject, analyzer.may_read())) {
    Result<Match> elsewhere = find_as_registered(catalog, analyzer, other, request, deleted_too);
    if (elsewhere && elsewhere->version) return elsewhere;
  }
  if (!match) return match;
  if (!has_versions(catalog, subject, deleted_too)) return subject_not_found(subject);
  Error error = schema_not_found();
  if (trim(request.text).empty()) return error;
  const Sought sought = TRY(read_sought(catalog, analyzer, subject, request));
  error.message += describe_nearest(catalog, analyzer, subject, sought);
  return error;
}

}  // namespace cadastre::registry
