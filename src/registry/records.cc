#include "registry/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/try.h"
#include "registry/names.h"

namespace cadastre::registry {
namespace {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
// clang 16 cannot deduce this by itself.
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

Error bad_record(std::string cause) { return {ErrorCode::kBadInput, std::move(cause)}; }

Result<std::string> text_member(const Json& object, std::string_view key) {
  return TRY(string_member(object, key)).value_or("");
}

Result<int> number_member(const Json& object, std::string_view key, int least) {
  const std::optional<int> number = TRY(int_member(object, key));
  if (number && *number >= least) return *number;
  return bad_record(fmt::format("{} must be a number from {} up.", quote(key), least));
}

Result<std::optional<Md5>> read_stored_guid(const Json& value) {
  const std::optional<std::string> text = TRY(string_member(value, "md5"));
  if (!text) return std::nullopt;
  const std::optional<std::string> bytes = from_base64(*text);
  Md5 guid;
  if (!bytes || bytes->size() != guid.size()) return bad_record("\"md5\" is not an MD5 digest.");
  std::ranges::copy(*bytes, guid.begin());
  return guid;
}

Result<Change> decode_version(std::string subject, const Json& key, const Json* value,
                              int64_t timestamp_ms) {
  if (TRY(int_member(key, "magic")).value_or(1) > 1) return bad_record("\"magic\" is not 0 or 1.");
  const int number = TRY(number_member(key, "version", 1));
  if (!value) return VersionChange{std::move(subject), number, nullptr};
  const Json* text = value->find("schema");
  if (!text || !text->is_string()) return bad_record("\"schema\" is missing.");
  const int id = TRY(number_member(*value, "id", 0));
  const bool deleted = TRY(bool_member(*value, "deleted")).value_or(false);
  const std::optional<Md5> guid = TRY(read_stored_guid(*value));
  auto content = std::make_shared<Content>(text->as_string(), TRY(read_attributes(*value)), guid);
  return put_version(std::make_shared<Version>(
      Version{std::move(subject), number, id, deleted, timestamp_ms, std::move(content)}));
}

Result<Change> decode_association(std::string subject, const Json& key, const Json* value) {
  auto association = std::make_shared<Association>();
  association->subject = std::move(subject);
  association->resource_name = TRY(text_member(key, "resourceName"));
  association->resource_namespace = TRY(text_member(key, "resourceNamespace"));
  association->resource_type = TRY(text_member(key, "resourceType"));
  association->role = TRY(text_member(key, "associationType"));
  if (value) {
    association->resource_id = TRY(text_member(*value, "resourceId"));
    association->guid = TRY(text_member(*value, "guid"));
    association->strong = TRY(text_member(*value, "lifecycle")) == "STRONG";
    association->frozen = TRY(bool_member(*value, "frozen")).value_or(false);
    if (const Json* created = value->find("createTs"))
      association->created_ms = created->to_integer().value_or(0);
  }
  return AssociationChange{std::move(association), value != nullptr};
}

Result<Change> decode_system_change(const Record& record, const Json& key, const Json* value,
                                    std::string& registry) {
  const std::string type = TRY(text_member(key, "keytype"));
  if (type != "REGISTRY" && type != "HIGHEST_ID")
    return SystemRecordChange{record.key, value ? record.value : std::nullopt};
  registry = TRY(text_member(key, "registry"));
  if (type == "REGISTRY") return RegistryChange{value != nullptr};
  if (!value) return NoChange{};
  const std::string written = TRY(text_member(key, "context"));
  std::string context = TRY(parse_context(written));
  const int id = TRY(number_member(*value, "id", 0));
  return HighestIdChange{std::move(context), id};
}

std::optional<DecodedRecord::Id> claimed_id(const Json& key, const Json& value) {
  const Result<std::optional<int>> id = int_member(value, "id");
  const Result<std::optional<std::string>> subject = string_member(key, "subject");
  if (!id || !*id || !subject || !*subject) return std::nullopt;
  return DecodedRecord::Id{std::string(context_of(**subject)), **id};
}

std::string scope_key(std::string_view type, std::string_view scope) {
  if (scope.empty()) return fmt::format(R"({{"keytype":"{}","magic":0}})", type);
  return fmt::format(R"({{"keytype":"{}","subject":{},"magic":0}})", type, quote(scope));
}

std::string scope_value(std::string_view scope, Json::Object members) {
  if (!scope.empty()) members.insert(members.begin(), {"subject", scope});
  return Json(std::move(members)).dump();
}

std::string version_value(const Version& version) {
  const Content& content = *version.content;
  std::string value =
      fmt::format(R"({{"subject":{},"version":{},"id":{},"deleted":{},)", quote(version.subject),
                  version.number, version.id, version.deleted);
  if (content.has_stored_guid())
    value += fmt::format(R"("md5":"{}",)", to_base64(as_bytes(content.guid())));
  value += content.json_without_guid();
  return value;
}

std::optional<std::string> value_of(const Change& change) {
  using Value = std::optional<std::string>;
  return std::visit(
      Overloaded{
          [](const VersionChange& c) { return c.version ? version_value(*c.version) : Value(); },
          [](const ConfigChange& c) {
            return c.config ? scope_value(c.scope, c.config->json().as_object()) : Value();
          },
          [](const ModeChange& c) {
            return c.mode ? scope_value(c.scope, {{"mode", name_of(*c.mode)}}) : Value();
          },
          [](const ContextChange& c) {
            return c.exists
                       ? fmt::format(R"({{"tenant":"default","context":{}}})", quote(c.context))
                       : Value();
          },
          [](const AssociationChange& c) {
            Json value = association_json(*c.association);
            value.set("tenant", "default");
            return c.exists ? value.dump() : Value();
          },
          [](const RegistryChange& c) { return c.exists ? Value("{}") : Value(); },
          [](const HighestIdChange& c) { return Value(fmt::format(R"({{"id":{}}})", c.id)); },
          [](const auto&) { return Value(); },
      },
      change);
}

}  // namespace

Result<Change> decode_change(const Json& key, const Json* value, int64_t timestamp_ms) {
  const std::string type = TRY(text_member(key, "keytype"));
  if (type == "NOOP") return NoChange{};
  if (value && !value->is_object()) return bad_record("The value is not a JSON object.");
  std::string subject = canonical_subject(TRY(text_member(key, "subject")));
  if (type == "SCHEMA") return decode_version(std::move(subject), key, value, timestamp_ms);
  if (type == "CONFIG") {
    if (!value) return ConfigChange{std::move(subject), nullptr};
    auto config = std::make_shared<Config>(TRY(Config::read(*value)));
    return ConfigChange{std::move(subject), std::move(config)};
  }
  if (type == "MODE") {
    if (!value) return ModeChange{std::move(subject), std::nullopt};
    const std::string name = TRY(text_member(*value, "mode"));
    const Mode mode = TRY(parse_mode(name));
    return ModeChange{std::move(subject), mode};
  }
  if (type == "CONTEXT") {
    const std::string name = TRY(text_member(key, "context"));
    return ContextChange{TRY(parse_context(name)), value != nullptr};
  }
  if (type == "ASSOC") return decode_association(std::move(subject), key, value);
  if (type != "DELETE_SUBJECT" && type != "CLEAR_SUBJECT")
    return bad_record(fmt::format("The key type {} is unknown.", quote(type)));
  if (!value) return NoChange{};
  if (type == "CLEAR_SUBJECT") return ClearSoftDeleted{std::move(subject)};
  const int number = TRY(int_member(*value, "version")).value_or(INT_MAX);
  return SoftDeleteUpTo{std::move(subject), number};
}

DecodedRecord decode_record(const Record& record) {
  DecodedRecord decoded{record.log};
  decoded.change = [&]() -> Result<Change> {
    const Json key = TRY(parse_json(record.key));
    if (const Json* type = key.find("keytype"); type && *type == "NOOP") return NoChange{};
    const Json parsed = is_tombstone(record) ? Json() : TRY(parse_json(*record.value));
    const Json* value = is_tombstone(record) ? nullptr : &parsed;
    if (record.log == kSystemLog) return decode_system_change(record, key, value, decoded.registry);

    Result<Change> change = decode_change(key, value, record.timestamp_ms);
    if (!change)
      decoded.claimed_id = claimed_id(key, parsed);
    else if (std::string ours = key_of(*change, record.log); ours != record.key)
      decoded.our_key = std::move(ours);
    return change;
  }();
  return decoded;
}

std::string key_of(const Change& change, std::string_view registry) {
  return std::visit(
      Overloaded{
          [](const VersionChange& c) {
            return fmt::format(R"({{"keytype":"SCHEMA","subject":{},"version":{},"magic":1}})",
                               quote(c.subject), c.number);
          },
          [](const ConfigChange& c) { return scope_key("CONFIG", c.scope); },
          [](const ModeChange& c) { return scope_key("MODE", c.scope); },
          [](const ContextChange& c) {
            return fmt::format(
                R"({{"keytype":"CONTEXT","tenant":"default","context":{},"magic":0}})",
                quote(c.context));
          },
          [](const AssociationChange& c) {
            const Association& a = *c.association;
            return fmt::format(R"({{"keytype":"ASSOC","tenant":"default","resourceName":{},)"
                               R"("resourceNamespace":{},"resourceType":{},"associationType":{},)"
                               R"("subject":{},"magic":0}})",
                               quote(a.resource_name), quote(a.resource_namespace),
                               quote(a.resource_type), quote(a.role), quote(a.subject));
          },
          [&](const RegistryChange&) {
            return fmt::format(R"({{"keytype":"REGISTRY","registry":{}}})", quote(registry));
          },
          [&](const HighestIdChange& c) {
            return fmt::format(R"({{"keytype":"HIGHEST_ID","registry":{},"context":{}}})",
                               quote(registry), quote(c.context));
          },
          [](const auto&) { return std::string(); },
      },
      change);
}

Record encode_change(const Change& change, std::string_view registry, int64_t timestamp_ms) {
  if (const auto* c = std::get_if<SystemRecordChange>(&change))
    return {std::string(kSystemLog), c->key, c->value, timestamp_ms};
  const bool system = std::holds_alternative<RegistryChange>(change) ||
                      std::holds_alternative<HighestIdChange>(change);
  return {std::string(system ? kSystemLog : registry), key_of(change, registry), value_of(change),
          timestamp_ms};
}

Json association_json(const Association& association) {
  return Json::Object{{"subject", association.subject},
                      {"guid", association.guid},
                      {"resourceName", association.resource_name},
                      {"resourceNamespace", association.resource_namespace},
                      {"resourceId", association.resource_id},
                      {"resourceType", association.resource_type},
                      {"associationType", association.role},
                      {"lifecycle", association.strong ? "STRONG" : "WEAK"},
                      {"frozen", association.frozen},
                      {"createTs", association.created_ms}};
}

}  // namespace cadastre::registry
