#pragma once

#include <cstdint>
#include <functional>

#include "api/api.h"
#include "api/audit.h"
#include "api/reply.h"
#include "api/route.h"
#include "api/search_indexes.h"
#include "auth/authenticator.h"
#include "base/digest.h"
#include "base/lru_cache.h"
#include "base/worker_pool.h"
#include "registry/live_state.h"
#include "registry/resolver.h"
#include "registry/writer.h"
#include "store/store.h"

namespace cadastre::api {

// What a register or lookup request found, and the state of the catalog for which that holds.
struct KnownAnswer {
  uint64_t epoch = 0;
  uint64_t subject_revision = 0;
  int version = 0;
  bool by_equivalence = false;
};

// What all the requests of a server share. Every member is safe to use from any thread.
struct Backend {
  Backend(Store& store, LiveState& state, const ApiSettings& settings,
          std::unique_ptr<AuditLog> audit);

  Store& store;
  const LiveState& state;
  const RegistrySettings settings;
  const std::unique_ptr<AuditLog> audit;
  auth::Authenticator authenticator;
  SchemaCache schemas;
  SearchIndexes search_indexes;
  // By the hash of a request's target and body.
  LruCache<Sha256, KnownAnswer, DigestHash> known_answers;
  // Is offered each write that has failed, and says whether it has taken the request over.
  std::function<bool(const Reply&, const Error&)> pass_to_leader;
  // Apart, so that no kind of slow work can hold up another.
  WorkerPool password_checkers;
  WorkerPool token_checkers;
  WorkerPool readers;
  WorkerPool analysts;
  Writer writer;
};

}  // namespace cadastre::api
