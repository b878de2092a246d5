#include "registry/registration.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "base/try.h"
#include "registry/compatibility.h"
#include "registry/errors.h"
#include "registry/metadata.h"
#include "registry/names.h"
#include "registry/queries.h"
#include "registry/rule_set.h"

namespace cadastre::registry {
namespace {

// The steps of one registration, in the order in which Confluent answers or refuses.
class Registration {
 public:
  Registration(Draft& draft, const std::string& subject, const SchemaRequest& request)
      : draft_(draft),
        catalog_(draft.catalog()),
        analyzer_(draft.analyzer()),
        name_(subject),
        subject_(catalog_.subjects().find(subject)),
        context_(catalog_.contexts().find(context_of(subject))),
        config_(catalog_.effective_config(subject)),
        mode_(catalog_.effective_mode(subject)),
        request_(request) {}

  // Answers a request for a schema that is there already, whatever the mode and the level.
  Result<Match> find_known();
  Result<Match> add(bool always_new);

 private:
  Result<Match> find_existing(const Sought& sought);
  Result<void> check_mode() const;
  Result<void> fill_in();
  Result<void> edit_tags(std::span<const TaggedEntity> add, bool skip_missing);
  Result<Match> place(const ContentPtr& content, int number);
  Result<int> choose_id(const Content& content) const;

  Draft& draft_;
  const Catalog& catalog_;
  Analyzer& analyzer_;
  const std::string& name_;
  const Subject* subject_;
  const Context* context_;
  const Config& config_;
  const Mode mode_;
  SchemaRequest request_;
};

bool changes_tags(const SchemaRequest& request) {
  return !request.tags_to_add.empty() || !request.tags_to_remove.empty();
}

Result<Match> Registration::find_known() {
  if (changes_tags(request_) || request_.propagate_tags || config_.shapes_contracts() ||
      trim(request_.text).empty())
    return Match();
  return find_existing(TRY(read_sought(catalog_, analyzer_, name_, request_)));
}

Result<Match> Registration::find_existing(const Sought& sought) {
  if (!subject_) return Match();
  Match match;
  if (request_.version == SchemaRequest::kAnyVersion && request_.id) {
    // Not by content, which the subject may hold under another id as well.
    const VersionPtr holder = context_->holder(*request_.id, name_);
    if (holder && !holder->deleted && TRY(is_equivalent(catalog_, analyzer_, sought, holder)))
      match = {holder, *holder->content != *sought.content};
  } else if (request_.version == SchemaRequest::kAnyVersion) {
    match = TRY(find_match(catalog_, analyzer_, name_, sought, false));
  } else if (const VersionPtr version = subject_->find(request_.version, false)) {
    if (request_.version != kLatest && request_.id && *version->content == *sought.content)
      match = {version, false};
    if (request_.version == kLatest && TRY(is_equivalent(catalog_, analyzer_, sought, version)))
      match = {version, true};
  }
  if (!match.version || (request_.id && *request_.id != match.version->id)) return Match();
  match.stable = !names_latest_reference(request_);
  return match;
}

Result<void> Registration::check_mode() const {
  if (is_read_only(mode_)) return read_only(name_);
  if (request_.id && !is_importing(mode_)) return wrong_mode(name_, "is not in import mode");
  if (!request_.id && is_importing(mode_)) return wrong_mode(name_, "is not in read-write mode");
  return {};
}

Result<void> Registration::edit_tags(std::span<const TaggedEntity> add, bool skip_missing) {
  const Proposal& proposal = *TRY(analyzer_.parse(catalog_, context_of(name_), request_.text,
                                                  request_.attributes, {Strictness::kStored}));
  request_.text = TRY(analyzer_.retag(proposal, add, request_.tags_to_remove, skip_missing));
  return {};
}

Result<void> Registration::fill_in() {
  const VersionPtr previous = subject_ && !is_importing(mode_) ? subject_->latest : nullptr;
  Attributes& attributes = request_.attributes;
  if (trim(request_.text).empty()) {
    if (!previous) return invalid_schema("Empty schema");
    request_.text = previous->content->text();
    attributes.type = previous->content->type();
    attributes.references = previous->content->references();
  }
  if (changes_tags(request_)) {
    TRY(edit_tags(request_.tags_to_add, false));
    if (request_.version == SchemaRequest::kAnyVersion) request_.version = kLatest;
  }
  if (is_importing(mode_)) return {};
  if (previous && request_.propagate_tags && previous->content->type() == attributes.type) {
    // The new schema may have dropped some of what was tagged.
    TRY(edit_tags(TRY(analyzer_.parse_stored(catalog_, previous))->tags(), true));
  }
  if (previous && attributes.metadata.is_null())
    attributes.metadata = previous->content->metadata();
  if (previous && attributes.rule_set.is_null())
    attributes.rule_set = previous->content->rule_set();
  attributes.metadata = config_.effective_metadata(attributes.metadata);
  attributes.rule_set = config_.effective_rule_set(attributes.rule_set);
  return {};
}

Result<Match> Registration::add(bool always_new) {
  TRY(check_mode());
  const int highest = subject_ ? subject_->versions.last()->first : 0;
  const std::string next = std::to_string(int64_t{highest} + 1);
  always_new |= metadata_property(request_.attributes.metadata, kVersionProperty) == next;
  TRY(fill_in());
  const Proposal& proposal =
      *TRY(analyzer_.parse(catalog_, context_of(name_), request_.text, request_.attributes,
                           reading_for_new(catalog_, name_, request_)));

  // Looking before the version property is set is what makes a repeated request harmless.
  const bool importing = is_importing(mode_);
  const Json& rule_set = request_.attributes.rule_set;
  Json metadata = request_.attributes.metadata;
  const bool has_number = !importing && metadata_property(metadata, kVersionProperty);
  if (has_number) metadata = without_property(metadata, kVersionProperty);
  if (!always_new) {
    const Match known =
        TRY(find_existing({proposal, analyzer_.content_of(proposal, metadata, rule_set)}));
    if (known.version) return known;
  }
  if (!importing && (has_number || request_.version != SchemaRequest::kAnyVersion))
    metadata = with_property(metadata, kVersionProperty, next);

  if (!importing) {
    const Verdict verdict = TRY(judge(catalog_, analyzer_, {name_, proposal, metadata}));
    if (!verdict.compatible()) return incompatible(name_, verdict);
    if (request_.version > 0 && request_.version - 1 != highest)
      return invalid_schema("Version is not one more than previous version");
  }
  if (request_.version <= 0 && highest == INT_MAX)
    return Error{ErrorCode::kNotPermitted, "The subject has no version number left."};
  return place(analyzer_.content_of(proposal, metadata, rule_set),
               request_.version > 0 ? request_.version : highest + 1);
}

Result<int> Registration::choose_id(const Content& content) const {
  if (request_.id) {
    const VersionPtr holder = context_ ? context_->holder(*request_.id) : nullptr;
    if (holder && *holder->content != content) return id_taken(context_of(name_), *request_.id);
    return *request_.id;
  }
  if (!context_) return 1;
  if (const std::vector<int> ids = context_->ids_of(content); !ids.empty()) return ids.back();
  if (context_->highest_id == INT_MAX)
    return Error{ErrorCode::kNotPermitted,
                 "The context has no schema id left; use another context."};
  return context_->highest_id + 1;
}

Result<Match> Registration::place(const ContentPtr& content, int number) {
  const int id = TRY(choose_id(*content));
  const VersionPtr taken = subject_ ? subject_->find(number, true) : nullptr;
  if (taken && taken->id == id && !taken->deleted) return Match{taken};
  if (taken && taken->id != id) {
    return Error{ErrorCode::kNotPermitted,
                 fmt::format("Version {} of subject '{}' already holds the schema with id {}. "
                             "Delete it permanently first, or import under another version.",
                             number, name_, taken->id)};
  }
  const auto frozen = [](const AssociationPtr& association) { return association->frozen; };
  if (subject_ && !is_importing(mode_) &&
      std::ranges::any_of(catalog_.associations(Catalog::AssociationIndex::kSubject, name_),
                          frozen))
    return Error{
        ErrorCode::kAssociationFrozen,
        fmt::format("Subject '{}' has a frozen association and takes no new version.", name_)};

  const std::string context(context_of(name_));
  if (context != kDefaultContext && !(context_ && context_->has_record))
    draft_.add(ContextChange{context});
  auto version =
      std::make_shared<Version>(Version{name_, number, id, false, draft_.now_ms(), content});
  draft_.add(put_version(version));
  if (subject_ && subject_->live_count < subject_->versions.size())
    for (const auto& [key, old] : context_->holders.from(std::tuple(id, name_, 0))) {
      if (old->id != id || old->subject != name_ || old->number >= number) break;
      if (old->deleted && catalog_.referrers(*old).empty()) draft_.add(erase_version(*old));
    }
  return Match{version};
}

}  // namespace

Result<Match> decide_registration(Draft& draft, const std::string& subject,
                                  const SchemaRequest& request) {
  TRY(validate_subject(subject, draft.analyzer().settings().max_subject_bytes));
  Registration registration(draft, subject, request);
  const Match known = TRY(registration.find_known());
  if (known.version) return known;
  return registration.add(false);
}

Result<Match> decide_retagging(Draft& draft, const std::string& subject, int version,
                               const TagRequest& request) {
  TRY(validate_subject(subject, draft.analyzer().settings().max_subject_bytes));
  const Catalog& catalog = draft.catalog();
  const Content& source =
      *TRY(find_version(catalog, subject, version, false, draft.analyzer().may_read()))->content;
  SchemaRequest edited{
      .text = source.text(),
      .attributes = source.attributes(),
      .version = request.new_version.value_or(0) > 0 ? *request.new_version : kLatest,
      .tags_to_add = request.tags_to_add,
      .tags_to_remove = request.tags_to_remove};
  if (!request.metadata.is_null()) edited.attributes.metadata = request.metadata;
  Json& rule_set = edited.attributes.rule_set = request.rule_set;
  if (!request.rules_to_merge.is_null() || !request.rules_to_remove.empty()) {
    const VersionPtr base =
        catalog.version(subject, edited.version > 1 ? edited.version - 1 : kLatest, false);
    rule_set = without_rules(
        merge_rule_sets(base ? base->content->rule_set() : Json(), request.rules_to_merge),
        request.rules_to_remove);
    TRY(valid_rule_set(&rule_set));
  }
  return Registration(draft, subject, edited).add(true);
}

}  // namespace cadastre::registry
