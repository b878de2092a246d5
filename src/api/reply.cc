#include "api/reply.h"

#include "api/google.h"
#include "api/metrics.h"
#include "base/errors.h"
#include "base/json.h"

namespace cadastre::api {

void write_error(const Error& error, http::Response& response, bool for_google_client) {
  response.status = http_status(error.code);
  response.content_type = kRegistryJson;
  response.tail = {};
  Json body =
      Json::Object{{"error_code", static_cast<int>(error.code)}, {"message", error.message}};
  if (for_google_client) body.set("error", google_error(response.status, error.message));
  response.body = body.dump();
}

void Reply::finish(const Result<void>& outcome) const {
  http::Response& response = exchange->response;
  if (!outcome)
    write_error(outcome.error(), response, for_google_client);
  else if (for_google_client && route->bare_answer)
    wrap_as_http_body(response);
  else if (for_google_client)
    add_field_names(response);
  if (!outcome || response.content_type.empty()) response.content_type = media_type;
  count_request(route, response.status, std::chrono::steady_clock::now() - started);
  if (outcome || (response.status != 401 && response.status != 403 && !conceals)) return;
  // A script that asks for itself has its own way to sign in, and wants no dialog from the browser.
  if (response.status == 401 && exchange->request.header("X-Requested-With").empty())
    response.add_header("WWW-Authenticate", R"(Basic realm="Cadastre", charset="UTF-8")");
  audit->record_refusal(exchange->request, caller.get(),
                        {{"status", response.status},
                         {"reason", conceals ? "The caller may read no subject that holds it."
                                             : outcome.error().message}});
}

}  // namespace cadastre::api
