#include "api/api.h"

#include <spdlog/spdlog.h>

#include "api/browser_guard.h"
#include "api/call.h"
#include "api/catch_up.h"
#include "api/metrics.h"
#include "api/ui.h"
#include "base/errors.h"
#include "base/try.h"
#include "registry/errors.h"

namespace cadastre::api {
namespace {

// A body can take some fifty times its size once parsed, so few large ones are worked on at once.
constexpr size_t kLargeBodyBytes = size_t{1} << 20;
constexpr size_t kLargeBodiesAtOnce = 2;

// How far a request has come. Each move to another thread starts it again with a new snapshot.
struct Progress {
  Freshness freshness = Freshness::kFresh;
  // On a thread for the slow checks of credentials.
  bool may_block = false;
  // On a thread for the handler.
  bool on_worker = false;
};

bool needs_worker(const Call& call) {
  const Lane lane = call.address.route->lane;
  if (lane != Lane::kInstant && lane != Lane::kById) return lane != Lane::kLocal;
  return !call.text("format").empty() || !call.text("referenceFormat").empty() ||
         call.target.parameter("findTags") || call.address.route->pattern.ends_with("/schema");
}

// While the store is down, what is known is served; that includes a registration that has been
// made before, so that producers can start. A node that is merely behind serves only ids.
Result<void> check_freshness(const Route& route, Freshness freshness) {
  if (freshness == Freshness::kBehind && route.lane != Lane::kById)
    return Error{ErrorCode::kUnavailable,
                 "This node is catching up with the store. Try again shortly."};
  const bool writes = route.lane == Lane::kWrite && route.shortcut == nullptr;
  if (freshness == Freshness::kStoreDown && (writes || route.access == Access::kReadRegistry))
    return Error{ErrorCode::kUnavailable, "The store is out of reach. Nothing was changed."};
  return {};
}

// Whether another node may already know better.
bool is_miss(const Error& error, const Reply& reply) {
  const int status = http_status(error.code);
  return reply.route && reply.route->lane != Lane::kLocal &&
         (status == 401 || status == 403 || status == 404);
}

Result<auth::CallerPtr> identify(auth::Authenticator& authenticator, const http::Request& request,
                                 const State& state, bool may_block) {
  const auto caller_with = [&](const auth::Credentials& credentials) {
    return authenticator.identify(credentials, auth::Directory(state.system_records()),
                                  state.system_revision(), may_block);
  };
  const std::string_view authorization = request.header("Authorization");
  if (request.peer_certificate.empty() || request.header(kForwardedHeader).empty())
    return caller_with({authorization, request.peer_certificate});
  // The certificate is a node's, whose rights the write must not borrow. The node may vouch for its
  // client's certificate only if it could do everything itself anyway.
  const auth::CallerPtr node = TRY(caller_with({"", request.peer_certificate}));
  const std::string vouched = from_base64(request.header(kForwardedCertificateHeader)).value_or("");
  return caller_with({authorization, node->may(auth::Right::kAdmin, {}) ? vouched : ""});
}

class Api final : public http::Handler {
 public:
  Api(std::unique_ptr<Store> store, const ApiSettings& settings, std::unique_ptr<AuditLog> audit)
      : store_(std::move(store)),
        allowed_hosts_(settings.allowed_hosts),
        backend_(*store_, state_, settings, std::move(audit)),
        catch_up_(*store_),
        forwarder_(shared_ ? Forwarder::create(*store_, settings.forwarding) : nullptr) {
    backend_.pass_to_leader = std::bind_front(&Api::pass_to_leader, this);
  }

  Result<void> replay();

  void handle(http::Exchange& exchange) override {
    serve({&exchange, backend_.audit.get()}, {shared_ ? Freshness::kUnknown : Freshness::kFresh});
  }

  void refuse(const Error& error, http::Response& response) override {
    write_error(error, response);
    count_request(nullptr, response.status, {});
  }

 private:
  // The request has been handed on, and is no longer this thread's to answer.
  enum class Outcome { kAnswered, kHandedOn };

  void serve(Reply reply, Progress progress);
  Result<Outcome> try_to_serve(Reply& reply, Progress progress);
  Result<void> guard_against_browsers(const Call& call) const;
  Result<Outcome> after_verifying(Reply& reply, Progress progress);
  Outcome after_catch_up(Reply& reply);
  Result<Outcome> on_worker(Reply& reply, Progress progress);
  bool pass_to_leader(const Reply& reply, const Error& failure);

  LiveState state_;
  const std::unique_ptr<Store> store_;
  const bool shared_ = store_->shared();
  const std::vector<std::string> allowed_hosts_;
  const AddressBook addresses_;
  Backend backend_;
  CatchUp catch_up_;
  const std::unique_ptr<Forwarder> forwarder_;
  // What waits for them is bounded by --max-buffered-bytes.
  WorkerPool large_body_workers_{kLargeBodiesAtOnce, SIZE_MAX};
};

Result<void> Api::replay() {
  TRY(store_->start(state_));
  const StatePtr state = state_.snapshot();
  if (state->skipped_records() > 0)
    spdlog::warn("{} records of the store could not be used and were skipped.",
                 state->skipped_records());
  if (state->versions_with_encrypted_metadata() > 0)
    spdlog::warn(
        "{} versions have encrypted metadata, which Cadastre does not support: their sensitive "
        "properties are kept, and served, as ciphertext.",
        state->versions_with_encrypted_metadata());
  if (state->versions_with_field_encryption() > 0)
    spdlog::warn(
        "{} versions have rules that encrypt fields. Cadastre keeps the rules, but has no registry "
        "of encryption keys, so clients cannot run them against it.",
        state->versions_with_field_encryption());
  const auth::AuthSettings& access = backend_.authenticator.settings();
  if (access.loopback_only || access.allow_anonymous || access.authenticates() ||
      auth::Directory(state->system_records()).locked())
    return {};
  return Error{
      ErrorCode::kBadInput,
      "refusing to listen beyond loopback with no authentication set up. Either set it up "
      "(--admin-secret-file, --oidc-issuer or --tls-client-ca; or serve on loopback once "
      "and run `cadastre key create USER --admin`), or let anyone who can reach the server "
      "do everything, with --allow-anonymous"};
}

void Api::serve(Reply reply, Progress progress) {
  Result<Outcome> outcome = Outcome::kAnswered;
  try {
    outcome = try_to_serve(reply, progress);
  } catch (const TooLongForEventLoop&) {
    reply.exchange->response.body.clear();
    outcome = on_worker(reply, progress);
  } catch (const std::exception& exception) {
    spdlog::error("A request failed unexpectedly: {}", quote(exception.what()));
    outcome = Error{ErrorCode::kInternal, "Internal error; the server's log has the cause."};
  }
  if (!outcome && progress.freshness != Freshness::kFresh && is_miss(outcome.error(), reply)) {
    if (progress.freshness == Freshness::kUnknown)
      outcome = after_catch_up(reply);
    else if (http_status(outcome.error().code) == 404)
      outcome = Error{ErrorCode::kUnavailable,
                      "The store is out of reach, so this node cannot tell whether that exists."};
  }
  if (!outcome)
    reply.finish(outcome.error());
  else if (*outcome == Outcome::kAnswered)
    reply.finish({});
}

Result<Api::Outcome> Api::try_to_serve(Reply& reply, Progress progress) {
  thread_local http::Target target;
  const http::Request& request = reply.exchange->request;
  TRY(target.parse(request.target));
  Call call(backend_, reply, target);
  TRY(addresses_.find(request.method, target, call.address, call.response()));
  const Route& route = *(reply.route = call.address.route);
  reply.for_google_client = call.address.under_google_path && target.parameter("$alt");
  TRY(guard_against_browsers(call));
  if (redirect_to_page(call)) return Outcome::kAnswered;
  if (route.lane != Lane::kLocal)
    reply.media_type = TRY(negotiate_media_type(request.header("Accept")));

  if (progress.freshness == Freshness::kUnknown && route.lane != Lane::kById &&
      route.lane != Lane::kLocal)
    return after_catch_up(reply);
  TRY(check_freshness(route, progress.freshness));
  call.freshness = progress.freshness;
  call.on_worker = progress.on_worker;
  if (!reply.caller && route.access != Access::kAnyone) {
    reply.caller = TRY(identify(backend_.authenticator, request, *call.state, progress.may_block));
    if (!reply.caller) return after_verifying(reply, progress);
  }
  TRY(call.admit());

  if (!progress.on_worker && needs_worker(call))
    return route.shortcut && route.shortcut(call) ? Outcome::kAnswered : on_worker(reply, progress);
  TRY(route.handler(call));
  return call.writing() ? Outcome::kHandedOn : Outcome::kAnswered;
}

Result<void> Api::guard_against_browsers(const Call& call) const {
  const Route& route = *call.address.route;
  TRY(refuse_cross_site(call.request(), route.access == Access::kAnyone || route.pattern == "/"));
  const auth::Authenticator& authenticator = backend_.authenticator;
  const auth::AuthSettings& access = authenticator.settings();
  const bool anonymous = access.allow_anonymous ||
                         authenticator.is_open(auth::Directory(call.state->system_records()));
  return access.loopback_only && anonymous ? refuse_foreign_host(call.request(), allowed_hosts_)
                                           : Result<void>();
}

Result<Api::Outcome> Api::after_verifying(Reply& reply, Progress progress) {
  if (!reply.deferred) reply.deferred = reply.exchange->defer();
  progress.may_block = true;
  WorkerPool& pool = auth::is_bearer(reply.exchange->request.header("Authorization"))
                         ? backend_.token_checkers
                         : backend_.password_checkers;
  if (!pool.submit([this, reply, progress] { serve(reply, progress); })) return overloaded();
  return Outcome::kHandedOn;
}

Api::Outcome Api::after_catch_up(Reply& reply) {
  reply.caller = nullptr;
  if (!reply.deferred) reply.deferred = reply.exchange->defer();
  reply.exchange->response.body.clear();
  catch_up_.then([this, reply](Freshness freshness) { serve(reply, {freshness}); });
  return Outcome::kHandedOn;
}

Result<Api::Outcome> Api::on_worker(Reply& reply, Progress progress) {
  if (!reply.deferred) reply.deferred = reply.exchange->defer();
  // Settings, deletes, keys and grants do not queue behind comparisons.
  const Route& route = *reply.route;
  const bool compares = route.lane == Lane::kAnalysis ||
                        (route.lane == Lane::kWrite && route.method == http::Method::kPost &&
                         route.access != Access::kAdminServer);
  const bool large = reply.exchange->request.body.size() > kLargeBodyBytes;
  WorkerPool& pool = large ? large_body_workers_ : compares ? backend_.analysts : backend_.readers;
  progress.on_worker = true;
  if (!pool.submit([this, reply, progress] { serve(reply, progress); })) return overloaded();
  return Outcome::kHandedOn;
}

// Every node tries a write itself first, so the leader gets only those that change something.
bool Api::pass_to_leader(const Reply& reply, const Error& failure) {
  const bool repeatable =
      reply.route->method == http::Method::kPut ||
      (reply.route->method == http::Method::kPost && reply.route->pattern.ends_with("/versions"));
  const bool lost_the_lead = failure.code == ErrorCode::kUnavailable && !store_->status().writable;
  if (failure.code != ErrorCode::kMisdirected && !(lost_the_lead && repeatable)) return false;
  forwarder_->forward({.exchange = reply.deferred,
                       .repeatable = repeatable,
                       .run_here = [this, reply] { serve(reply, {Freshness::kUnknown}); },
                       .refuse = [reply](const Error& error) { reply.finish(error); }});
  return true;
}

}  // namespace

Result<std::unique_ptr<http::Handler>> start_api(std::unique_ptr<Store> store,
                                                 const ApiSettings& settings) {
  std::unique_ptr<AuditLog> audit = TRY(AuditLog::open(settings.audit_log));
  auto api = std::make_unique<Api>(std::move(store), settings, std::move(audit));
  TRY(api->replay());
  return api;
}

}  // namespace cadastre::api
