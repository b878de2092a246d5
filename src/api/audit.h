#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "api/route.h"
#include "auth/caller.h"
#include "base/json.h"
#include "http/exchange.h"
#include "registry/change.h"

namespace cadastre::api {

// One line of JSON for every change and every refusal of access. Safe to call from any thread.
class AuditLog {
 public:
  // Appends to the file; an empty path means standard error.
  static Result<std::unique_ptr<AuditLog>> open(const std::string& path);
  explicit AuditLog(int file) : file_(file) {}
  AuditLog(const AuditLog&) = delete;
  ~AuditLog();

  // What changes do, without schema text, metadata or hashes.
  static Json summarize(std::span<const Change> changes);

  // `caller` is null if the request proved no identity.
  void record(std::string_view event, const http::Request& request, const auth::Caller* caller,
              Json::Object details) const;

 private:
  const int file_;
};

}  // namespace cadastre::api
