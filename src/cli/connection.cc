#include "cli/connection.h"

#include <fmt/core.h>

#include <limits>

#include "base/errors.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::cli {
namespace {

using Kind = Option::Kind;

Options access_options() {
  return {{.name = "api-key",
           .value_name = "KEY",
           .help = "API key or user name",
           .environment = "CADASTRE_API_KEY",
           .alias = "schema-registry-api-key"},
          {.name = "api-secret",
           .value_name = "SECRET",
           .help = "Its secret or password",
           .environment = "CADASTRE_API_SECRET",
           .alias = "schema-registry-api-secret"},
          {.name = "token",
           .value_name = "TOKEN",
           .help = "Bearer token",
           .environment = "CADASTRE_TOKEN"},
          {.name = "certificate-authority-path",
           .value_name = "FILE",
           .help = "Authorities to trust, as PEM",
           .environment = "CADASTRE_CERTIFICATE_AUTHORITY_PATH"},
          {.name = "client-cert-path",
           .value_name = "FILE",
           .help = "Client certificate, as PEM",
           .environment = "CADASTRE_CLIENT_CERT_PATH"},
          {.name = "client-key-path",
           .value_name = "FILE",
           .help = "Its private key, as PEM",
           .environment = "CADASTRE_CLIENT_KEY_PATH"}};
}

Result<Client> client_for(const Arguments& arguments, std::string_view urls, std::string_view path,
                          const std::string& prefix) {
  constexpr double kLongestTimeout = 86400;
  constexpr int64_t kMostRetries = 1000;
  const double timeout = arguments.number("timeout");
  const int64_t retries = arguments.integer("retries");
  if (timeout < 0.001 || timeout > kLongestTimeout)
    return bad_input(fmt::format("--timeout takes 0.001 to {} seconds", kLongestTimeout));
  if (retries < 0 || retries > kMostRetries)
    return bad_input(fmt::format("--retries takes 0 to {}", kMostRetries));

  ClientSettings settings{
      .urls = {},
      .username = arguments.text(prefix + "api-key"),
      .password = arguments.text(prefix + "api-secret"),
      .bearer_token = arguments.text(prefix + "token"),
      .ca_file = arguments.text(prefix + "certificate-authority-path"),
      .certificate_file = arguments.text(prefix + "client-cert-path"),
      .key_file = arguments.text(prefix + "client-key-path"),
      .timeout = std::chrono::milliseconds(static_cast<int64_t>(timeout * 1000)),
      .retries = static_cast<int>(retries),
      .backoff = std::chrono::milliseconds(250),
      .max_answer_bytes = std::numeric_limits<size_t>::max()};  // An export is one answer.
  for (std::string_view url : split(urls, ',')) {
    url = trim(url);
    while (url.ends_with('/')) url.remove_suffix(1);
    settings.urls.push_back(std::string(url).append(path));
  }
  return Client::create(std::move(settings));
}

}  // namespace

Options connection_options(Reach reach) {
  Options options = {{.name = "url",
                      .value_name = "URL",
                      .help = "The server, or its nodes with commas between",
                      .default_value = "http://127.0.0.1:8081",
                      .environment = "CADASTRE_URL",
                      .alias = "schema-registry-endpoint"}};
  if (reach >= Reach::kRegistry)
    options.push_back({.name = "registry",
                       .value_name = "NAME",
                       .help = "A registry other than the server's default one",
                       .environment = "CADASTRE_REGISTRY"});
  if (reach >= Reach::kContext)
    options.push_back({.name = "context",
                       .value_name = "NAME",
                       .help = "A context other than the registry's default one",
                       .environment = "CADASTRE_CONTEXT"});
  return options + access_options() +
         Options{{.name = "timeout",
                  .value_name = "SECONDS",
                  .help = "Time allowed for one request",
                  .kind = Kind::kNumber,
                  .default_value = "60"},
                 {.name = "retries",
                  .value_name = "N",
                  .help = "Further tries when no node can answer",
                  .kind = Kind::kInteger,
                  .default_value = "3"}};
}

Result<Client> connect(const Arguments& arguments, Reach reach) {
  std::string path;
  if (reach >= Reach::kRegistry && !arguments.text("registry").empty())
    path += "/registries/" + url_escape(arguments.text("registry"));
  if (reach >= Reach::kContext && !arguments.text("context").empty()) {
    // A bare "." in a URL would be dropped as a dot segment.
    const std::string& context = arguments.text("context");
    path += "/contexts/" + url_escape(context == "." ? ":.:" : context);
  }
  return client_for(arguments, arguments.text("url"), path, "");
}

Options source_options() {
  Options options = access_options();
  for (Option& option : options) {
    option.name.insert(0, "from-");
    option.environment.insert(option.environment.find('_'), "_FROM");
    option.help += ", for the source";
    option.alias.clear();
  }
  return Options{{.name = "from",
                  .value_name = "URL",
                  .help = "The registry to copy",
                  .required = true}} +
         options;
}

Result<Client> connect_to_source(const Arguments& arguments) {
  return client_for(arguments, arguments.text("from"), "", "from-");
}

Result<Json> request_json(const Client& client, Method method, std::string_view path,
                          std::string_view body) {
  Result<Json> answer = parse_json(TRY(client.request(method, path, body)));
  if (answer) return answer;
  return at_place(
      fmt::format("the answer to {} is not JSON; is the URL a schema registry's?", path),
      answer.error());
}

bool lacks_route(const Error& error) {
  return error.code == ErrorCode::kNotFound || error.code == ErrorCode::kMethodNotAllowed;
}

}  // namespace cadastre::cli
