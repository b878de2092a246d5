#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/try.h"
#include "cadastre/client.h"

// The JSON bodies of the REST API.
namespace cadastre::client {

// The schema's `references`, `metadata` and `ruleSet`, where it has them.
Result<Json::Object> attachments_of(const SchemaDefinition& schema);

Result<std::string> body_of(const SchemaDefinition& schema);
std::string body_of(const Client::Config& config);

Error unexpected_answer(std::string_view cause);

// Each sets what the JSON has, and leaves the rest of `out` as it is.
Result<void> read(const Json& json, bool& out);
Result<void> read(const Json& json, int& out);
Result<void> read(const Json& json, std::string& out);
Result<void> read(const Json& json, SchemaReference& out);
Result<void> read(const Json& json, RegisteredSchema& out);
Result<void> read(const Json& json, Client::Holder& out);
Result<void> read(const Json& json, Client::Verdict& out);
Result<void> read(const Json& json, Client::Config& out);
Result<void> read(const Json& json, Client::Association& out);

struct ModeAnswer {
  std::string mode;
};
Result<void> read(const Json& json, ModeAnswer& out);

template <typename Item>
Result<void> read(const Json& json, std::optional<Item>& out) {
  return read(json, out.emplace());
}

template <typename Item>
Result<void> read(const Json& json, std::vector<Item>& out) {
  if (!json.is_array()) return unexpected_answer("a list was expected");
  out.clear();
  for (const Json& item : json.as_array()) TRY(read(item, out.emplace_back()));
  return {};
}

template <typename Shape>
Result<Shape> read_answer(const Result<std::string>& answer, Shape shape = {}) {
  if (!answer) return answer.error();
  const Result<Json> json = parse_json(*answer);
  if (!json) return unexpected_answer("it is not JSON");
  TRY(read(*json, shape));
  return shape;
}

}  // namespace cadastre::client
