#include <fmt/core.h>

#include "api/call.h"
#include "api/metrics.h"

// What operators and their tools ask.
namespace cadastre::api {
namespace {

Result<void> get_liveness(Call& call) { return call.answer(Json::Object{{"live", true}}); }

Result<void> get_readiness(Call& call) {
  const StoreStatus status = call.backend.store.status();
  if (call.freshness != Freshness::kFresh)
    return Error{ErrorCode::kUnavailable, "The store is out of reach."};
  return call.answer(
      Json::Object{{"ready", true}, {"leader", status.writable}, {"lag", status.lag}});
}

void append_heading(std::string_view name, std::string_view help, std::string& out) {
  out += fmt::format("# HELP cadastre_{0} {1}\n# TYPE cadastre_{0} gauge\n", name, help);
}

void append_gauge(std::string_view name, std::string_view help, int64_t value, std::string& out) {
  append_heading(name, help, out);
  out += fmt::format("cadastre_{} {}\n", name, value);
}

Result<void> get_metrics(Call& call) {
  call.response().content_type = "text/plain; version=0.0.4; charset=utf-8";
  std::string& out = call.response().body;
  append_request_metrics(out);
  const auto append_counts = [&](std::string_view name, std::string_view help, auto count) {
    append_heading(name, help, out);
    for (const auto& [registry, catalog] : call.state->registries())
      if (catalog.exists())
        out +=
            fmt::format("cadastre_{}{{registry={}}} {}\n", name, quote(registry), count(catalog));
  };
  append_counts("subjects", "Subjects, soft-deleted ones included.",
                [](const Catalog& catalog) { return catalog.subjects().size(); });
  append_counts("versions", "Versions, soft-deleted ones included.",
                [](const Catalog& catalog) { return catalog.version_count(); });
  const StoreStatus status = call.backend.store.status();
  append_gauge("store_reachable", "1 if the store answers.", status.reachable, out);
  append_gauge("store_leader", "1 if this node writes to the store itself.", status.writable, out);
  append_gauge("store_lag_records", "Records in the store that this node has yet to apply.",
               status.lag, out);
  append_gauge("store_skipped_records", "Records in the store that could not be used.",
               static_cast<int64_t>(call.state->skipped_records()), out);
  return {};
}

}  // namespace

void add_health_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(
      routes.end(),
      {
          {kGet, "/cadastre/health/live", Access::kAnyone, Lane::kLocal, get_liveness},
          {kGet, "/cadastre/health/ready", Access::kAnyone, Lane::kInstant, get_readiness},
          {kGet, "/metrics", Access::kReadServer, Lane::kLocal, get_metrics},
      });
}

}  // namespace cadastre::api
