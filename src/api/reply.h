#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string_view>

#include "api/audit.h"
#include "api/media_type.h"
#include "api/route.h"
#include "auth/caller.h"
#include "base/digest.h"
#include "http/exchange.h"

namespace cadastre::api {

// The way back to a client. It outlives the handler of a write.
struct Reply {
  http::Exchange* exchange = nullptr;
  const AuditLog* audit = nullptr;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  // Set once the request has left the event loop. The response goes out when the last copy is gone.
  std::shared_ptr<http::Exchange> deferred;
  const Route* route = nullptr;
  auth::CallerPtr caller;
  std::string_view media_type = kRegistryJson;
  // Google's own clients, which send `$alt`, read errors and bare answers in another form.
  bool for_google_client = false;
  // The 404 is for something that exists, but that the caller may not read.
  bool conceals = false;
  // Kept by request_hash(), which is asked on the event loop and again on a worker.
  std::optional<Sha256> request_hash;

  // Completes the response: as the handler left it, or with the error. Counts the request, and
  // audits a refusal of access.
  void finish(const Result<void>& outcome) const;
};

// Replaces whatever the response holds.
void write_error(const Error& error, http::Response& response, bool for_google_client = false);

}  // namespace cadastre::api
