#include "cli/transfer/source_registry.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <set>

#include "base/errors.h"
#include "base/try.h"
#include "cli/command.h"
#include "cli/json_view.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "cli/transfer/encryption_use.h"
#include "cli/transfer/source_api.h"
#include "registry/names.h"

namespace cadastre::cli {
namespace {

using namespace registry;

constexpr size_t kSubjectsPerNote = 1000;
constexpr size_t kParallelRequests = 8;

// A config or a mode.
struct Setting {
  std::string_view route;
  std::string_view key_type;
  std::string_view main_member;
  std::string_view usual_value;
};
constexpr Setting kConfig{"/config", "CONFIG", "compatibilityLevel", "BACKWARD"};
constexpr Setting kMode{"/mode", "MODE", "mode", "READWRITE"};

struct Subject {
  bool is_listed = false;  // An alias is not.
  Json::Array versions;
  Json config;
  Json mode;
  Json::Array associations;
};

Result<Json> read_setting(const SourceApi& api, const Setting& setting, std::string_view scope,
                          bool inherited) {
  Json value = TRY(
      api.get_if_there(fmt::format("{}{}{}{}", setting.route, scope.empty() ? "" : "/",
                                   url_escape(scope), inherited ? "?defaultToGlobal=true" : "")));
  // Google's registry has another name for the level.
  if (value.find("compatibility") && !value.find(kConfig.main_member))
    value.set(kConfig.main_member, text_at(value, "compatibility"));
  return value;
}

// Adds what the bulk lists leave out.
Result<void> fill_subject(const SourceApi& api, const std::string& name, Subject& subject,
                          bool with_associations) {
  const std::string escaped = url_escape(name);
  subject.config = TRY(read_setting(api, kConfig, name, false));
  subject.mode = TRY(read_setting(api, kMode, name, false));
  // Under /subjects/NAME, an alias answers with what belongs to its target.
  if (!text_at(subject.config, "alias").empty()) return {};
  if (with_associations)
    subject.associations = TRY(api.list("/associations/subjects/" + escaped + "?"));

  const std::string versions = "/subjects/" + escaped + "/versions";
  if (subject.versions.empty())
    for (const Json& number : TRY(api.list(versions + "?deleted=true&")))
      subject.versions.push_back(
          TRY(api.get(fmt::format("{}/{}?deleted=true", versions, url_escape(number.dump())))));
  const auto says_if_deleted = [](const Json& version) { return version.find("deleted"); };
  if (std::ranges::all_of(subject.versions, says_if_deleted)) return {};
  std::set<std::string> live;
  for (const Json& number : TRY(api.list(versions + "?"))) live.insert(number.dump());
  for (Json& version : subject.versions)
    if (version.is_object()) version.set("deleted", !live.contains(text_at(version, "version")));
  return {};
}

class SourceReader {
 public:
  explicit SourceReader(const Client& client) : api_(client) {}

  Result<SourceCopy> read() && {
    // Unlike the routes below, this one cannot be missing from a registry.
    if (!TRY(api_.get("/subjects?limit=1")).is_array())
      return bad_input("the source does not list subjects; is its URL a schema registry's?");
    TRY(list_subjects());
    TRY(fill_subjects());
    for (const auto& [name, subject] : subjects_)
      if (const Result<void> added = add_subject(name, subject); !added)
        return at_place("subject " + quote(name) + " of the source", added.error());
    for (const std::string& context : contexts_) TRY(add_context(context));
    TRY(add_inherited(kConfig));
    TRY(add_inherited(kMode));
    std::ranges::move(encryption_.warnings(api_), std::back_inserter(copy_.warnings));
    return std::move(copy_);
  }

 private:
  static std::string scope_of(std::string_view context) { return qualify(context, ""); }

  Result<void> list_subjects() {
    contexts_.emplace(kDefaultContext);
    for (const Json& name : TRY(api_.list("/contexts?")))
      contexts_.insert(TRY(parse_context(plain_text(name))));
    print_note("Listing the source's subjects");
    for (const Json& name : TRY(api_.list("/subjects?deleted=true&"))) {
      subjects_[plain_text(name)].is_listed = true;
      contexts_.emplace(context_of(plain_text(name)));
    }
    for (const std::string& context : contexts_) TRY(list_versions(context));
    return {};
  }

  // In bulk, where the source has the route. It is also the only list that shows aliases.
  Result<void> list_versions(const std::string& context) {
    print_note("Listing the schemas of context " + quote(context));
    const std::string prefix =
        context == kDefaultContext ? "" : "subjectPrefix=" + url_escape(scope_of(context)) + "&";
    for (Json& version : TRY(api_.list("/schemas?deleted=true&aliases=true&" + prefix))) {
      for (const Json& alias : elements(value_at(version, "aliases")))
        subjects_.try_emplace(subject_seen_from(context, plain_text(alias)));
      const std::string name = text_at(version, "subject");
      if (context_of(name) == context) subjects_[name].versions.push_back(std::move(version));
    }
    return {};
  }

  Result<void> fill_subjects() {
    print_note("Reading " + count_of(subjects_.size(), "subject"));
    std::vector<std::pair<const std::string, Subject>*> queue;
    for (auto& entry : subjects_) queue.push_back(&entry);
    const bool with_associations =
        TRY(api_.get_if_there("/associations/resources/-/-?resourceType=topic")).is_array();
    std::atomic<size_t> next = 0;
    const auto work = [&]() -> Result<void> {
      for (size_t at = next++; at < queue.size(); at = next++) {
        Result<void> filled =
            fill_subject(api_, queue[at]->first, queue[at]->second, with_associations);
        if (!filled) {
          next = queue.size();
          return filled;
        }
        if ((at + 1) % kSubjectsPerNote == 0) print_note(fmt::format("  {} read", at + 1));
      }
      return {};
    };
    std::vector<std::future<Result<void>>> workers;
    while (workers.size() < kParallelRequests)
      workers.push_back(std::async(std::launch::async, work));
    for (auto& worker : workers) TRY(worker.get());
    return {};
  }

  Result<void> add_subject(const std::string& name, const Subject& subject) {
    if (subject.is_listed && subject.versions.empty())
      return bad_input(
          "it is listed, but none of its versions can be read. If it was just deleted, run the "
          "command again.");
    for (const Json& version : subject.versions) {
      TRY(copy_.snapshot.add(
          Json::Object{
              {"keytype", "SCHEMA"}, {"subject", name}, {"version", value_at(version, "version")}},
          version, integer_at(version, "ts")));
      sample_ids_[std::string(context_of(name))] = integer_at(version, "id");
      encryption_.note(name, version);
    }
    for (const Json& association : subject.associations) {
      if (!association.is_object()) continue;
      Json key = association;
      key.set("keytype", "ASSOC");
      TRY(copy_.snapshot.add(key, association, 0));
    }
    TRY(add_setting(kConfig, name, subject.config));
    return add_setting(kMode, name, subject.mode);
  }

  Result<void> add_setting(const Setting& setting, std::string_view scope, const Json& value) {
    if (value.is_null()) return {};
    return copy_.snapshot.add(Json::Object{{"keytype", setting.key_type}, {"subject", scope}},
                              value, 0);
  }

  Result<void> add_context(const std::string& context) {
    const bool is_default = context == kDefaultContext;
    if (!is_default)
      TRY(copy_.snapshot.add(Json::Object{{"keytype", "CONTEXT"}, {"context", context}},
                             Json::Object{}, 0));
    Json answer;
    if (const auto sample = sample_ids_.find(context); sample != sample_ids_.end())
      answer = TRY(api_.get_if_there(
          fmt::format("/schemas/ids/{}?fetchMaxId=true{}", sample->second,
                      is_default ? "" : "&subject=" + url_escape(scope_of(context)))));
    copy_.snapshot.raise_highest_id(context, integer_at(answer, "maxId"));
    if (!answer.find("maxId") && (!is_default || sample_ids_.contains(context)))
      copy_.warnings.push_back(fmt::format(
          "The source does not tell the highest id that context {} ever issued. An id that was "
          "permanently deleted there may be issued again.",
          quote(context)));
    return {};
  }

  // The source reports its server's defaults like stored settings. So each wide scope gets a record
  // if it has one of its own, or if it would otherwise inherit something else after the move.
  Result<void> add_inherited(const Setting& setting) {
    const auto is_same = [&](const Json& value, const Json& other) {
      return value.is_null() || value == other;
    };
    Json inherited = Json::Object{{std::string(setting.main_member), setting.usual_value}};
    if (const Json global = TRY(read_setting(api_, setting, kGlobalScope, false));
        !is_same(global, inherited)) {
      TRY(add_setting(setting, kGlobalScope, global));
      inherited = global;
    }
    for (const std::string& context : contexts_) {
      const std::string scope = scope_of(context);
      const Json own = scope.empty() ? Json() : TRY(read_setting(api_, setting, scope, false));
      const Json value = own.is_null() ? TRY(read_setting(api_, setting, scope, true)) : own;
      if (!own.is_null() || !is_same(value, inherited)) TRY(add_setting(setting, scope, value));
    }
    return {};
  }

  SourceApi api_;
  SourceCopy copy_;
  std::set<std::string> contexts_;
  std::map<std::string, Subject> subjects_;
  std::map<std::string, int64_t> sample_ids_;  // Any id in use, for each context.
  EncryptionUse encryption_;
};

}  // namespace

Result<SourceCopy> read_source_registry(const Client& source) {
  return SourceReader(source).read();
}

}  // namespace cadastre::cli
