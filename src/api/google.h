#pragma once

#include <string_view>

#include "base/json.h"
#include "cadastre/result.h"
#include "http/exchange.h"

// What Google's managed registry does otherwise than Confluent's, on the same routes.
namespace cadastre::api {

// Google's clients send enums as numbers.
Result<void> name_google_enums(Json& body);

// The `error` member from which Google's clients take an exception's text.
Json google_error(int status, std::string_view message);

// Puts an answer that is no JSON object inside a google.api.HttpBody.
void wrap_as_http_body(http::Response& response);

// Google's Python client reads a version's members under their Protobuf field names alone, so an
// answer with a schema gets those too.
void add_field_names(http::Response& response);

}  // namespace cadastre::api
