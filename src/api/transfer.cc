#include "registry/transfer.h"

#include "api/call.h"
#include "base/try.h"

namespace cadastre::api {
namespace {

Result<void> export_registry(Call& call) {
  call.response().content_type = "application/jsonl";
  call.response().body = export_lines(call.catalog());
  return {};
}

Result<void> import_lines(Call& call) {
  std::vector<Change> changes = TRY(read_export_lines(call.request().body));
  return call.write([changes = std::move(changes), dry_run = call.flag("dryRun")](Draft& draft) {
    const ImportReport report = decide_import(draft, changes, dry_run);
    Json::Array conflicts(report.conflicts.begin(), report.conflicts.end());
    return Json(Json::Object{{"added", report.added},
                             {"unchanged", report.unchanged},
                             {"conflicts", std::move(conflicts)}})
        .dump();
  });
}

}  // namespace

void add_transfer_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(
      routes.end(),
      {
          {kGet, "/cadastre/export", Access::kReadRegistry, Lane::kListing, export_registry},
          {kPost, "/cadastre/import", Access::kAdminRegistry, Lane::kWrite, import_lines},
      });
}

}  // namespace cadastre::api
