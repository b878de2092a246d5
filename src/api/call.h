#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "api/address.h"
#include "api/backend.h"
#include "api/catch_up.h"
#include "api/reply.h"
#include "base/json.h"

namespace cadastre::api {

// Cuts a list to a request's `offset` and `limit`.
struct Page {
  size_t offset = 0;
  size_t limit = SIZE_MAX;

  // Ask once for each item, in order.
  bool takes_next() { return offset > 0 ? (--offset, false) : limit > 0 && (--limit, true); }
  bool full() const { return limit == 0; }
};

// Thrown by Call::may_read() to break off a long search, so that a worker can start it again.
struct TooLongForEventLoop {};

// One request as its handler sees it: routed, allowed, and with one snapshot of the state.
class Call {
 public:
  Call(Backend& backend, Reply& reply, const http::Target& target)
      : backend(backend), reply(reply), target(target), state(backend.state.snapshot()) {}

  Backend& backend;
  Reply& reply;
  const http::Target& target;
  const StatePtr state;
  // Its subject has been followed through an alias.
  Address address;

  Freshness freshness = Freshness::kFresh;
  bool on_worker = false;

  // Finds the catalog, follows the alias, and checks the route's Access.
  Result<void> admit();

  const http::Request& request() const { return reply.exchange->request; }
  http::Response& response() const { return reply.exchange->response; }
  // For routes that are about one registry.
  const Catalog& catalog() const { return *catalog_; }
  const std::string& subject() const { return address.subject; }
  std::string_view argument(size_t index) const { return address.arguments[index]; }

  // Query parameters. A flag is true only for "true", in any case.
  std::string_view text(std::string_view name) const { return target.parameter(name).value_or(""); }
  bool flag(std::string_view name) const;
  std::vector<std::string_view> list(std::string_view name) const;
  Result<Page> page() const;

  // The body, which must be a JSON object.
  Result<Json> body() const;
  // A flag of a POST, which Google's clients put in the body.
  bool flag(std::string_view name, const Json& body) const;

  const auth::Caller& caller() const { return *reply.caller; }
  // About a subject or a scope of this registry.
  bool may(auth::Right right, std::string_view scope) const;
  Result<void> require(auth::Right right, std::string_view scope) const;
  // Ids are shared by a context's subjects, so choosing one is for an admin of the whole context.
  Result<void> require_say_over_ids(std::string_view scope) const;
  // For use while the handler runs.
  MayRead may_read() const;
  // Bound to the caller's grants. It may outlive the handler.
  Analyzer analyzer() const;

  Result<void> answer(const Json& value) const;
  // Answers with what `decide` gives once its changes are durable; an empty text is a 204. `decide`
  // runs after the handler has returned, so it owns what it uses. The handler returns this at once.
  Result<void> write(std::function<Result<std::string>(Draft&)> decide,
                     bool creates_registry = false);
  bool writing() const { return writing_; }

 private:
  const Catalog* catalog_ = nullptr;
  bool writing_ = false;
  mutable int subjects_asked_about_ = 0;
};

// A version from a path: a number, or kLatest.
Result<int> parse_version(std::string_view written);

}  // namespace cadastre::api
