#include "registry/analyzer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "registry/errors.h"

namespace cadastre::registry {
namespace {

using namespace std::chrono_literals;

constexpr size_t kSmallTextBytes = 32 << 10;
constexpr auto kHurryTime = 5ms;
constexpr auto kExampleTime = 500ms;

// The formats also serve clients, so they state a limit without naming the server's setting.
Error refusal_of(const Error& fault, int max_depth) {
  const bool too_deep = fault.message.ends_with(fmt::format("limit of {} levels", max_depth));
  return {
      ErrorCode::kInvalidSchema,
      fmt::format("Invalid schema: {}{}", fault.message, too_deep ? " (--max-schema-depth)" : ""),
      fault.position};
}

Sha256 fingerprint(std::span<const TaggedEntity> entities) {
  std::string text;
  for (const TaggedEntity& entity : entities) {
    append_quoted(text += static_cast<char>(entity.kind), entity.path);
    for (const std::string& tag : entity.tags) append_quoted(text, tag);
  }
  return sha256({text});
}

// By halves, because each try prints the whole schema.
Result<void> keep_present(const Schema& schema, std::span<const TaggedEntity> entities,
                          const Deadline& deadline, std::vector<TaggedEntity>& present) {
  if (deadline.passed_now()) return comparison_timed_out();
  if (schema.text_with_tags(entities, {})) {
    present.insert(present.end(), entities.begin(), entities.end());
  } else if (entities.size() > 1) {
    TRY(keep_present(schema, entities.first(entities.size() / 2), deadline, present));
    TRY(keep_present(schema, entities.subspan(entities.size() / 2), deadline, present));
  }
  return {};
}

}  // namespace

void Analyzer::set_hurry(bool hurry) {
  hurry_ends_ = hurry ? std::optional(Deadline::Clock::now() + kHurryTime) : std::nullopt;
  gave_up_ = false;
}

Error Analyzer::give_up() {
  gave_up_ = true;
  return overloaded();
}

Result<void> Analyzer::afford(size_t text_bytes) {
  if (hurry_ends_ && (text_bytes > kSmallTextBytes || Deadline::Clock::now() > *hurry_ends_))
    return give_up();
  return {};
}

Result<const Proposal*> Analyzer::parse(const Catalog& catalog, std::string_view context,
                                        std::string_view text, const Attributes& attributes,
                                        const Reading& reading) {
  Resolver resolver(catalog, cache_, settings_, may_read_);
  const std::vector<Resolver::Edge> edges =
      TRY(resolver.follow(context, attributes, reading.strictness != Strictness::kNew));
  const std::tuple key(text, attributes.type, Resolver::key_of(edges, 0), reading.normalize,
                       reading.validate_fields);
  auto known = parsed_.find(key);
  if (known == parsed_.end()) known = parsed_.emplace(ParseKey(key), ByStrictness()).first;
  ByStrictness& results = known->second;

  // Most texts pass the strictest reading, which then serves for every other.
  for (const Strictness strictness : {Strictness::kNew, reading.strictness}) {
    if (!results.contains(strictness)) {
      TRY(afford(text.size() + resolver.text_bytes()));
      results.emplace(strictness,
                      parse_anew(resolver, edges, text, attributes,
                                 {strictness, reading.normalize, reading.validate_fields}));
    }
    if (const Result<Proposal>& result = results.at(strictness)) return &*result;
  }
  return results.at(reading.strictness).error();
}

Result<Proposal> Analyzer::parse_anew(Resolver& resolver, std::span<const Resolver::Edge> edges,
                                      std::string_view text, const Attributes& attributes,
                                      const Reading& reading) {
  const Format& format = format_of(attributes.type);
  const std::vector<Dependency> dependencies = TRY(resolver.dependencies(edges));
  ParseOptions options{reading.strictness, reading.validate_fields, settings_.max_schema_depth};
  Result<SchemaPtr> schema = format.parse(text, dependencies, options);
  if (!schema) return refusal_of(schema.error(), options.max_depth);

  Proposal proposal{*schema, *schema, attributes.references};
  for (size_t i = 0; i < edges.size(); ++i)
    proposal.references[i].version = edges[i].target->version->number;
  if (!reading.normalize) return proposal;

  std::vector<Reference>& references = proposal.references;
  std::ranges::stable_sort(references, [](const Reference& a, const Reference& b) {
    return a.subject != b.subject ? Utf16Less{}(a.subject, b.subject) : a.version < b.version;
  });
  references.erase(std::unique(references.begin(), references.end()), references.end());
  const std::string normalized = TRY(proposal.schema->normalized_text());
  if (normalized != proposal.schema->text()) {
    options = {.strictness = Strictness::kStored, .max_depth = options.max_depth};
    proposal.canonical = TRY(format.parse(normalized, dependencies, options));
  }
  return proposal;
}

Result<SchemaPtr> Analyzer::parse_stored(const Catalog& catalog, const VersionPtr& version) {
  Resolver resolver(catalog, cache_, settings_, may_read_);
  Resolver::Node& node = *TRY(resolver.follow(version));
  SchemaPtr& schema = stored_[node.key];
  if (!schema) schema = TRY(parse_stored(resolver, node));
  return schema;
}

Result<SchemaPtr> Analyzer::parse_stored(Resolver& resolver, Resolver::Node& node) {
  if (std::optional<SchemaPtr> cached = cache_.find(node.key)) return *cached;
  TRY(afford(resolver.text_bytes()));
  return resolver.parse(node);
}

ContentPtr Analyzer::content_of(const Proposal& proposal, const Json& metadata,
                                const Json& rule_set) {
  for (auto [known, end] = contents_.equal_range(&proposal); known != end; ++known)
    if (known->second->metadata() == metadata && known->second->rule_set() == rule_set)
      return known->second;
  auto content = std::make_shared<Content>(
      proposal.canonical->text(),
      Attributes{proposal.canonical->type(), proposal.references, metadata, rule_set});
  contents_.emplace(&proposal, content);
  return content;
}

Result<std::string> Analyzer::retag(const Proposal& proposal, std::span<const TaggedEntity> add,
                                    std::span<const TaggedEntity> remove, bool skip_missing) {
  const std::tuple key(&proposal, fingerprint(add), fingerprint(remove), skip_missing);
  if (const auto known = retagged_.find(key); known != retagged_.end()) return known->second;
  if (hurry_ends_) return give_up();
  const Schema& schema = *proposal.schema;
  std::vector<TaggedEntity> present;
  if (skip_missing) TRY(keep_present(schema, add, comparison_deadline(), present));
  std::string text = TRY(schema.text_with_tags(skip_missing ? present : add, remove));
  return retagged_[key] = std::move(text);
}

Deadline Analyzer::comparison_deadline() const {
  return Deadline(std::chrono::duration_cast<Deadline::Clock::duration>(
      std::chrono::duration<double>(settings_.max_comparison_seconds)));
}

Result<bool> Analyzer::equivalent(const Catalog& catalog, const Proposal& proposal,
                                  const VersionPtr& version) {
  Resolver resolver(catalog, cache_, settings_, may_read_);
  // A version that cannot be resolved or parsed is equivalent to nothing.
  const Result<Resolver::Node*> followed = resolver.follow(version);
  if (!followed) return false;
  Resolver::Node& node = **followed;
  const std::pair key(&proposal, node.key);
  if (const auto known = equivalences_.find(key); known != equivalences_.end())
    return known->second;
  const Result<SchemaPtr> stored = parse_stored(resolver, node);
  if (gave_up_) return stored.error();

  return equivalences_[key] = stored && proposal.canonical->equivalent(**stored);
}

Result<Findings> Analyzer::compare(const Catalog& catalog, const Proposal& proposal,
                                   const VersionPtr& version, Level level, CompareOptions options) {
  Resolver resolver(catalog, cache_, settings_, may_read_);
  Resolver::Node& node = *TRY(resolver.follow(version));
  const std::tuple key(&proposal, node.key, level, options.lenient, options.harmless_too,
                       options.examples);
  if (const auto known = comparisons_.find(key); known != comparisons_.end()) return known->second;

  TRY(afford(proposal.schema->text().size() + resolver.text_bytes()));
  const SchemaPtr stored = TRY(parse_stored(resolver, node));
  options.confluent_verdicts = settings_.confluent_verdicts;
  options.example_deadline = Deadline(kExampleTime);
  options.deadline = comparison_deadline();
  if (hurry_ends_) {
    options.deadline = Deadline(kHurryTime);
    options.examples = false;
  }
  Result<Findings> findings = compare_at_level(*proposal.schema, *stored, level, options);
  // A refusal deserves its examples, and those are made at leisure.
  if (hurry_ends_ && (!findings || !findings->empty())) return give_up();
  if (findings) comparisons_.emplace(key, *findings);
  return findings;
}

}  // namespace cadastre::registry
