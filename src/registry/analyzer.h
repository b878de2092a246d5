#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "registry/catalog.h"
#include "registry/resolver.h"
#include "registry/settings.h"
#include "schema/level.h"

namespace cadastre::registry {

struct Reading {
  Strictness strictness = Strictness::kValid;
  bool normalize = false;
  bool validate_fields = false;
};

// A request's schema, parsed.
struct Proposal {
  // As it was sent, so that findings name its lines.
  SchemaPtr schema;
  // As it would be stored: the same unless normalized.
  SchemaPtr canonical;
  // With kLatest replaced, and sorted if normalized.
  std::vector<Reference> references;
};

// Does the costly work of one request: parsing, hashing and comparing. It remembers each result by
// the contents that went into it, so a decision that is taken again on a later catalog redoes only
// what has changed. For one thread at a time.
class Analyzer {
 public:
  Analyzer(SchemaCache& cache, const RegistrySettings& settings, MayRead may_read)
      : cache_(cache), settings_(settings), may_read_(std::move(may_read)) {}

  const RegistrySettings& settings() const { return settings_; }
  // References to other subjects are refused.
  const MayRead& may_read() const { return may_read_; }

  // In a hurry, work that is neither remembered nor small fails, and gave_up() is then true. The
  // writer sets this, so that one request cannot hold up the others.
  void set_hurry(bool hurry);
  bool gave_up() const { return gave_up_; }

  // The result lasts as long as the analyzer. At Strictness::kNew, references must be live.
  Result<const Proposal*> parse(const Catalog& catalog, std::string_view context,
                                std::string_view text, const Attributes& attributes,
                                const Reading& reading);
  Result<SchemaPtr> parse_stored(const Catalog& catalog, const VersionPtr& version);

  ContentPtr content_of(const Proposal& proposal, const Json& metadata, const Json& rule_set);

  // The proposal's text with other tags. With `skip_missing`, `add` may name what it lacks.
  Result<std::string> retag(const Proposal& proposal, std::span<const TaggedEntity> add,
                            std::span<const TaggedEntity> remove, bool skip_missing);

  Result<bool> equivalent(const Catalog& catalog, const Proposal& proposal,
                          const VersionPtr& version);
  // Uses `lenient`, `harmless_too` and `examples` of the options, and sets the rest.
  Result<Findings> compare(const Catalog& catalog, const Proposal& proposal,
                           const VersionPtr& version, Level level, CompareOptions options);

 private:
  // The text, the type, the references' key, `normalize` and `validate_fields`.
  using ParseKey = std::tuple<std::string, SchemaType, Sha256, bool, bool>;
  using ByStrictness = std::map<Strictness, Result<Proposal>>;

  Result<Proposal> parse_anew(Resolver& resolver, std::span<const Resolver::Edge> edges,
                              std::string_view text, const Attributes& attributes,
                              const Reading& reading);
  Result<SchemaPtr> parse_stored(Resolver& resolver, Resolver::Node& node);
  // Fails if new work on this much text is too much for a hurry.
  Result<void> afford(size_t text_bytes);
  Error give_up();
  Deadline comparison_deadline() const;

  SchemaCache& cache_;
  const RegistrySettings& settings_;
  MayRead may_read_;
  std::optional<Deadline::Clock::time_point> hurry_ends_;
  bool gave_up_ = false;
  std::map<ParseKey, ByStrictness, std::less<>> parsed_;
  // Those asked for by name stay, so that the cache cannot lose one before the writer needs it.
  std::map<Sha256, SchemaPtr> stored_;
  std::map<std::tuple<const Proposal*, Sha256, Sha256, bool>, std::string> retagged_;
  std::multimap<const Proposal*, ContentPtr> contents_;
  std::map<std::pair<const Proposal*, Sha256>, bool> equivalences_;
  std::map<std::tuple<const Proposal*, Sha256, Level, bool, bool, bool>, Findings> comparisons_;
};

}  // namespace cadastre::registry
