#include "api/call.h"

#include <fmt/core.h>

#include "api/google.h"
#include "base/json_fields.h"
#include "base/try.h"
#include "registry/errors.h"
#include "registry/names.h"
#include "schema/allowance.h"

namespace cadastre::api {
namespace {

using auth::Right;

auth::Place place_of(std::string_view registry, std::string_view scope) {
  if (scope == kGlobalScope) return {registry};
  const auto [context, name] = split_subject(scope);
  return {registry, context, name.empty() ? auth::kEvery : name};
}

Result<void> require_at(const auth::Caller& caller, Right right, const auth::Place& place) {
  if (caller.may(right, place)) return {};
  return Error{ErrorCode::kForbidden,
               fmt::format("{} needs a grant of {} on registry {}, context {}, subject {}.",
                           quote(caller.name), name_of(right), quote(place.registry),
                           quote(place.context), quote(place.subject))};
}

Result<void> check_access(const Call& call) {
  const std::string_view registry = call.address.registry;
  switch (call.address.route->access) {
    case Access::kAnyone:
    case Access::kCaller:
      return {};
    case Access::kContextMember:
      if (!call.subject().empty() && !call.caller().may_enter(registry, call.address.context))
        return call.require(Right::kRead, call.subject());
      [[fallthrough]];
    case Access::kMember:
      if (call.caller().may_enter(registry)) return {};
      return Error{ErrorCode::kForbidden, fmt::format("{} has no grant on registry {}.",
                                                      quote(call.caller().name), quote(registry))};
    case Access::kRead:
      return call.require(Right::kRead, call.subject());
    case Access::kWrite:
      return call.require(Right::kWrite, call.subject());
    case Access::kAdmin:
      return call.require(Right::kAdmin, call.subject());
    case Access::kReadRegistry:
      return require_at(call.caller(), Right::kRead, {registry});
    case Access::kAdminRegistry:
      return require_at(call.caller(), Right::kAdmin, {registry});
    case Access::kReadServer:
      return require_at(call.caller(), Right::kRead, {});
    case Access::kAdminServer:
      break;
  }
  return require_at(call.caller(), Right::kAdmin, {});
}

}  // namespace

Result<void> Call::admit() {
  TRY(check_access(*this));
  if (address.registry.empty()) return {};
  catalog_ = TRY(state->registry(address.registry));
  if (!address.follows_alias || catalog_->configs().empty()) return {};
  // An alias gives no right to its target.
  address.subject = resolve_alias(*catalog_, address.subject);
  return check_access(*this);
}

bool Call::flag(std::string_view name) const { return equals_ignoring_case(text(name), "true"); }

bool Call::flag(std::string_view name, const Json& body) const {
  const Json* value = address.under_google_path ? body.find(name) : nullptr;
  return flag(name) || (value && *value == true);
}

std::vector<std::string_view> Call::list(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const auto& [key, value] : target.parameters())
    if (key == name) values.push_back(value);
  return values;
}

Result<Page> Call::page() const {
  const auto number = [&](std::string_view name) -> Result<int> {
    if (const auto value = parse_number<int>(text(name).empty() ? "0" : text(name))) return *value;
    return Error{ErrorCode::kNotFound,
                 fmt::format("HTTP 404 Not Found: {} must be a whole number.", quote(name))};
  };
  const int offset = TRY(number("offset"));
  const int limit = TRY(number("limit"));
  if (offset < 0) return Error{ErrorCode::kBadInput, "\"offset\" must not be negative."};
  return Page{static_cast<size_t>(offset), limit > 0 ? static_cast<size_t>(limit) : SIZE_MAX};
}

Result<Json> Call::body() const {
  TRY(check_body_type(request().header("Content-Type")));
  // The second term lets the limit rise with --max-body-bytes.
  const size_t most_tokens = std::max(Allowance::kMostTokens, request().body.size() / 6);
  Result<Json> body = trim(request().body).empty()
                          ? Json()
                          : parse_json(request().body, {.most_tokens = most_tokens});
  if (!body) return Error{ErrorCode::kBadInput, "The request body, " + body.error().message};
  if (body->is_null())
    return Error{ErrorCode::kUnprocessable, "The request needs a body: a JSON object."};
  if (!body->is_object()) return wrong_kind("body", "an object", *body);
  if (address.under_google_path) TRY(name_google_enums(*body));
  return body;
}

bool Call::may(Right right, std::string_view scope) const {
  return caller().may(right, place_of(address.registry, scope));
}

Result<void> Call::require(Right right, std::string_view scope) const {
  return require_at(caller(), right, place_of(address.registry, scope));
}

Result<void> Call::require_say_over_ids(std::string_view scope) const {
  return require(Right::kAdmin, qualify(context_of(scope), ""));
}

MayRead Call::may_read() const {
  // An id that every topic's key has can be held by as many subjects as there are.
  constexpr int kMostOnEventLoop = 256;
  return [this](std::string_view subject) {
    if (!on_worker && ++subjects_asked_about_ > kMostOnEventLoop) throw TooLongForEventLoop();
    return may(Right::kRead, subject);
  };
}

Analyzer Call::analyzer() const {
  return {
      backend.schemas, backend.settings,
      [caller = reply.caller, registry = std::string(address.registry)](std::string_view subject) {
        return caller->may(Right::kRead, place_of(registry, subject));
      }};
}

Result<void> Call::answer(const Json& value) const {
  value.dump_to(response().body);
  return {};
}

Result<void> Call::write(std::function<Result<std::string>(Draft&)> decide, bool creates_registry) {
  writing_ = true;
  const std::string registry(address.registry.empty() ? kDefaultLog : address.registry);
  // Those of the decision that counts, which is the last.
  const auto changes = std::make_shared<std::vector<Change>>();
  auto decide_and_note = [decide = std::move(decide), changes](Draft& draft) {
    Result<std::string> answer = decide(draft);
    *changes = draft.changes();
    return answer;
  };
  auto done = [reply = reply, &backend = backend, changes, registry](Result<std::string> answer) {
    http::Response& response = reply.exchange->response;
    response.reports_a_change = true;  // The leader's answer may.
    if (!answer && backend.pass_to_leader(reply, answer.error())) return;
    response.reports_a_change = answer && !changes->empty();
    if (answer && !changes->empty())
      reply.audit->record_change(
          reply.exchange->request, reply.caller.get(),
          {{"registry", registry}, {"changes", AuditLog::summarize(*changes)}});
    if (answer) response.body = std::move(*answer);
    if (answer && response.body.empty()) response.status = 204;
    reply.finish(answer ? Result<void>() : answer.error());
  };
  backend.writer.submit(
      {registry, analyzer(), creates_registry, std::move(decide_and_note), std::move(done)});
  return {};
}

Result<int> parse_version(std::string_view written) {
  if (equals_ignoring_case(trim(written), "latest")) return kLatest;
  const std::optional<int> number = parse_number<int>(trim(written));
  if (number && (*number > 0 || *number == kLatest)) return *number;
  return invalid_version(written);
}

}  // namespace cadastre::api
