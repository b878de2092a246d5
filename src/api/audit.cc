#include "api/audit.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cstring>

#include "base/text.h"
#include "cluster/forwarder.h"
#include "registry/records.h"

namespace cadastre::api {
namespace {

constexpr size_t kLongestTarget = 2048;

Json summary_of(const VersionChange& change) {
  Json::Object summary{
      {"keytype", "SCHEMA"}, {"subject", change.subject}, {"version", change.number}};
  if (change.version) summary.push_back({"id", change.version->id});
  summary.push_back({"action", !change.version           ? "erase"
                               : change.version->deleted ? "soft-delete"
                                                         : "set"});
  return summary;
}

Json summary_of(const Change& change) {
  if (const auto* version = std::get_if<VersionChange>(&change)) return summary_of(*version);
  const auto* system = std::get_if<SystemRecordChange>(&change);
  Json summary = *parse_json(system ? system->key : key_of(change, {}));
  for (const std::string_view noise : {"magic", "tenant"}) summary.erase(noise);
  if (std::holds_alternative<RegistryChange>(change) ||
      std::holds_alternative<HighestIdChange>(change))
    summary.erase("registry");
  if (const auto* c = std::get_if<ConfigChange>(&change); c && c->config) {
    // Metadata and rules may hold secrets.
    for (const auto& [key, value] : c->config->json().as_object())
      summary.set(key, value.is_object() ? Json("set") : value);
  } else if (const auto* c = std::get_if<ModeChange>(&change); c && c->mode) {
    summary.set("mode", name_of(*c->mode));
  }
  summary.set("action", is_tombstone(encode_change(change, {}, 0)) ? "erase" : "set");
  return summary;
}

std::string now_in_utc() {
  using namespace std::chrono;
  const auto now = system_clock::now();
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(system_clock::to_time_t(now)),
                     duration_cast<milliseconds>(now.time_since_epoch()).count() % 1000);
}

// A target that was refused may be any bytes.
std::string printable(std::string_view target) {
  std::string text;
  for (const char c : target.substr(0, kLongestTarget))
    c > ' ' && c < 0x7F ? text += c : text += "%" + to_upper(to_hex({&c, 1}));
  return text;
}

std::string line_of(std::string_view event, const http::Request& request,
                    const auth::Caller* caller, Json::Object details) {
  Json line = Json::Object{{"time", now_in_utc()},
                           {"audit", event},
                           {"principal", caller ? Json(caller->name) : Json()},
                           {"from", request.peer_address},
                           {"method", name_of(request.method)},
                           {"target", printable(request.target)}};
  if (const std::string_view client = request.header(kForwardedHeader); !client.empty())
    line.set("forwardedFor", printable(client));
  for (Json::Member& detail : details) line.as_object().push_back(std::move(detail));
  return line.dump() + "\n";
}

}  // namespace

Result<std::unique_ptr<AuditLog>> AuditLog::open(const std::string& path) {
  const int file = path.empty()
                       ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)
                       : ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0640);
  if (file >= 0) return std::make_unique<AuditLog>(file);
  return Error{ErrorCode::kBadInput,
               fmt::format("cannot open the audit log {}: {}", quote(path), std::strerror(errno))};
}

AuditLog::~AuditLog() {
  refusals_.reset();
  close(file_);
}

Json AuditLog::summarize(std::span<const Change> changes) {
  Json::Array summaries;
  for (const Change& change : changes) summaries.push_back(summary_of(change));
  return summaries;
}

void AuditLog::record_change(const http::Request& request, const auth::Caller* caller,
                             Json::Object details) const {
  append(line_of("change", request, caller, std::move(details)));
}

void AuditLog::record_refusal(const http::Request& request, const auth::Caller* caller,
                              Json::Object details) const {
  const size_t dropped = dropped_.exchange(0);
  if (dropped > 0) details.push_back({"droppedBefore", dropped});
  const auto write_line = [this, line = line_of("refusal", request, caller, std::move(details))] {
    append(line);
  };
  if (!refusals_->submit(write_line)) dropped_ += dropped + 1;
}

void AuditLog::append(const std::string& line) const {
  const std::lock_guard lock(one_line_at_a_time_);
  if (write(file_, line.data(), line.size()) != std::ssize(line))
    spdlog::error("Could not write to the audit log ({}): {}", std::strerror(errno), trim(line));
}

}  // namespace cadastre::api
