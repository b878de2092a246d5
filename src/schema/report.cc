#include "schema/report.h"

#include "base/text.h"

namespace cadastre {
namespace {

// Leaves room for the report around it within the depth that parsers take.
constexpr int kDeepestExample = 240;

Json finding_json(const Finding& finding) {
  Json json = Json::Object{
      {"rule", finding.rule},
      {"path", finding.path},
      {"line", finding.line},
      {"message", finding.message},
      {"fix", finding.fix},
      {"direction", finding.direction == Direction::kBackward ? "backward" : "forward"}};
  const std::optional<Example>& example = finding.example;
  if (!example) {
    json.set("whyNoExample", finding.why_no_example);
  } else if (Result<Json> record = parse_json(example->json, {.max_depth = kDeepestExample})) {
    json.set("example", Json::Object{{"json", std::move(*record)},
                                     {"base64", to_base64(example->bytes)},
                                     {"outcome", example->outcome}});
  } else {
    json.set("whyNoExample", "The example is nested too deeply to show.");
  }
  return json;
}

}  // namespace

Json report_json(const Findings& findings) {
  Json::Array items;
  for (const Finding& finding : findings) items.push_back(finding_json(finding));
  Json report = Json::Object{{"compatible", findings.empty()}};
  report.set("findings", std::move(items));
  return report;
}

}  // namespace cadastre
