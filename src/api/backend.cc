#include "api/backend.h"

#include <algorithm>
#include <thread>

namespace cadastre::api {
namespace {

constexpr size_t kSchemaCacheBytes = size_t{64} << 20;
constexpr size_t kKnownAnswers = 100'000;
constexpr size_t kMostWaitingJobs = 4096;

size_t pool_size() { return std::max(4U, std::thread::hardware_concurrency()); }

}  // namespace

Backend::Backend(Store& store, LiveState& state, const ApiSettings& settings,
                 std::unique_ptr<AuditLog> audit)
    : store(store),
      state(state),
      settings(settings.registry),
      audit(std::move(audit)),
      authenticator(settings.auth),
      schemas(kSchemaCacheBytes),
      known_answers(kKnownAnswers),
      password_checkers(pool_size() / 2, kMostWaitingJobs / 4),
      token_checkers(pool_size() / 2, kMostWaitingJobs),
      readers(pool_size(), kMostWaitingJobs),
      analysts(pool_size(), kMostWaitingJobs),
      writer(store, state, analysts) {}

}  // namespace cadastre::api
