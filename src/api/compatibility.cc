#include "registry/compatibility.h"

#include "api/call.h"
#include "base/try.h"

namespace cadastre::api {
namespace {

Result<Verdict> judge_body(Call& call, const Json& body, bool examples) {
  std::optional<int> version;
  if (!call.argument(1).empty()) version = TRY(parse_version(call.argument(1)));
  SchemaRequest request = TRY(read_schema_request(body));
  request.normalize = call.flag("normalize", body);
  Analyzer analyzer = call.analyzer();
  return check_compatibility(call.catalog(), analyzer, call.subject(), version, request, examples);
}

Result<void> check(Call& call) {
  const Json body = TRY(call.body());
  const bool verbose = call.flag("verbose", body);
  const Result<Verdict> verdict = judge_body(call, body, verbose);
  if (!verdict && !(verbose && verdict.error().code == ErrorCode::kInvalidSchema))
    return verdict.error();
  Json answer = Json::Object{{"is_compatible", verdict && verdict->compatible()}};
  if (verbose) {
    const std::vector<std::string> messages =
        verdict ? verdict->messages() : std::vector{verdict.error().message};
    answer.set("messages", Json::Array(messages.begin(), messages.end()));
  }
  return call.answer(answer);
}

Result<void> report(Call& call) {
  return call.answer(TRY(judge_body(call, TRY(call.body()), true)).report());
}

}  // namespace

void add_compatibility_routes(Routes& routes) {
  using enum http::Method;
  routes.insert(routes.end(),
                {
                    {kPost, "/compatibility/subjects/{subject}/versions", Access::kRead,
                     Lane::kAnalysis, check},
                    {kPost, "/compatibility/subjects/{subject}/versions/{version}", Access::kRead,
                     Lane::kAnalysis, check},
                    {kPost, "/cadastre/compatibility/subjects/{subject}/versions", Access::kRead,
                     Lane::kAnalysis, report},
                    {kPost, "/cadastre/compatibility/subjects/{subject}/versions/{version}",
                     Access::kRead, Lane::kAnalysis, report},
                });
}

}  // namespace cadastre::api
