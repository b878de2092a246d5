#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "api/route.h"
#include "auth/caller.h"
#include "base/json.h"
#include "base/worker_pool.h"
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

  // Returns once the line is written, so that changes cannot outrun the log.
  void record_change(const http::Request& request, const auth::Caller* caller,
                     Json::Object details) const;
  // Never blocks. While the log is stuck, lines are dropped, and a later one counts them. `caller`
  // is null if the request proved no identity.
  void record_refusal(const http::Request& request, const auth::Caller* caller,
                      Json::Object details) const;

 private:
  void append(const std::string& line) const;

  const int file_;
  mutable std::mutex one_line_at_a_time_;
  mutable std::atomic<size_t> dropped_ = 0;
  std::unique_ptr<WorkerPool> refusals_ = std::make_unique<WorkerPool>(1, 10'000);
};

}  // namespace cadastre::api
