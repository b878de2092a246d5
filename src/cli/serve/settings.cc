#include "cli/serve/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "base/json.h"
#include "base/text.h"
#include "base/try.h"
#include "cli/serve/setting_sources.h"

namespace cadastre::cli {
namespace {

struct ServeSetting {
  Option option;
  // Stores the given value.
  std::function<Result<void>(const Arguments&)> store;
};

Option declare(std::string name, std::string value_name, std::string help, Option::Kind kind,
               std::string default_value = {}) {
  std::string variable = "CADASTRE_" + to_upper(name);
  std::ranges::replace(variable, '-', '_');
  return {.name = std::move(name),
          .value_name = std::move(value_name),
          .help = std::move(help),
          .kind = kind,
          .default_value = std::move(default_value),
          .environment = std::move(variable)};
}

ServeSetting text(const std::string& name, std::string value_name, std::string& field,
                  std::string help, std::vector<std::string> choices = {}) {
  Option option = declare(name, std::move(value_name), std::move(help), Option::Kind::kText, field);
  option.choices = std::move(choices);
  return {option, [name, &field](const Arguments& arguments) -> Result<void> {
            field = arguments.text(name);
            return {};
          }};
}

ServeSetting flag(const std::string& name, bool& field, std::string help) {
  return {declare(name, "", std::move(help), Option::Kind::kFlag),
          [name, &field](const Arguments& arguments) -> Result<void> {
            field = arguments.flag(name);
            return {};
          }};
}

Result<double> in_range(std::string_view name, double value, double least, double most) {
  if (value >= least && value <= most) return value;
  return bad_input(fmt::format("{} is {}; it must be from {} to {}", name, value, least, most));
}

template <typename Number>
ServeSetting number(const std::string& name, Number& field, double least, double most,
                    std::string help) {
  const auto kind = std::is_integral_v<Number> ? Option::Kind::kInteger : Option::Kind::kNumber;
  return {declare(name, "N", std::move(help), kind, fmt::format("{}", field)),
          [=, &field](const Arguments& arguments) -> Result<void> {
            field = static_cast<Number>(TRY(in_range(name, arguments.number(name), least, most)));
            return {};
          }};
}

ServeSetting seconds(const std::string& name, std::chrono::milliseconds& field, std::string help) {
  using Seconds = std::chrono::duration<double>;
  return {declare(name, "N", std::move(help), Option::Kind::kNumber,
                  fmt::format("{}", Seconds(field).count())),
          [name, &field](const Arguments& arguments) -> Result<void> {
            const Seconds given(TRY(in_range(name, arguments.number(name), 0.1, 86400)));
            field = std::chrono::duration_cast<std::chrono::milliseconds>(given);
            return {};
          }};
}

// A variable holds several values, one a line.
std::vector<std::string> lines_of(const std::vector<std::string>& values) {
  std::vector<std::string> lines;
  for (const std::string& value : values)
    for (const std::string_view line : split(trim(value), '\n')) lines.emplace_back(trim(line));
  return lines;
}

ServeSetting properties(const std::string& name, std::map<std::string, std::string>& field,
                        std::string help) {
  Option option = declare(name, "KEY=VALUE", std::move(help), Option::Kind::kText);
  option.repeated = true;
  return {option, [name, &field](const Arguments& arguments) -> Result<void> {
            for (const std::string& pair : lines_of(arguments.list(name))) {
              const size_t equals = pair.find('=');
              if (equals == std::string::npos) return bad_input(name + " takes KEY=VALUE");
              field[std::string(trim(pair.substr(0, equals)))] = trim(pair.substr(equals + 1));
            }
            return {};
          }};
}

ServeSetting list(const std::string& name, std::string value_name, std::vector<std::string>& field,
                  std::string help) {
  Option option = declare(name, std::move(value_name), std::move(help), Option::Kind::kText);
  option.repeated = true;
  return {option, [name, &field](const Arguments& arguments) -> Result<void> {
            field = lines_of(arguments.list(name));
            return {};
          }};
}

ServeSetting verdicts(bool& confluent) {
  Option option = declare("verdicts", "WHOSE",
                          "confluent allows the changes that break data but that Confluent allows",
                          Option::Kind::kText, "cadastre");
  option.choices = {"cadastre", "confluent"};
  return {option, [&confluent](const Arguments& arguments) -> Result<void> {
            confluent = arguments.text("verdicts") == "confluent";
            return {};
          }};
}

// The defaults are the values that `s` has now.
std::vector<ServeSetting> settings_of(ServeSettings& s) {
  registry::RegistrySettings& registry = s.api.registry;
  ForwardingSettings& forwarding = s.api.forwarding;
  http::TlsSettings& tls = s.http.tls;
  auth::AuthSettings& access = s.api.auth;
  return {
      text("listen", "HOST:PORT", s.http.listen, "Where to listen; port 0 takes a free one"),
      text("store", "FILE", s.store.location,
           "A SQLite file, kafka://BROKERS/TOPIC or postgresql://USER@HOST/DATABASE"),
      verdicts(registry.confluent_verdicts),
      number("threads", s.http.threads, 0, 1024, "Event loops; 0 is one for each core"),

      text("advertised-url", "URL", s.store.advertised_url,
           "Where other nodes on Kafka reach this one; by default, where it listens"),
      seconds("forward-timeout-seconds", forwarding.patience,
              "Time for which a node on Kafka holds a write while it looks for the leader"),
      text("forward-ca", "FILE", forwarding.ca_file,
           "Trust a leader's certificate if these issued it"),
      text("forward-certificate", "FILE", forwarding.certificate_file,
           "Show the leader this PEM client certificate"),
      text("forward-key", "FILE", forwarding.key_file, "That certificate's private key"),
      properties("kafka-property", s.store.kafka_properties,
                 "A librdkafka setting, such as for SASL or TLS"),
      flag("kafka-unfenced", s.store.kafka_unfenced,
           "Write without transactions, so that nothing stops a former leader"),
      flag("kafka-ignore-seq", s.store.kafka_ignore_seq,
           "Keep the records of a Redpanda topic that was copied to other offsets"),

      text("tls-certificate", "FILE", tls.certificate_file,
           "Serve HTTPS with this PEM certificate chain"),
      text("tls-key", "FILE", tls.key_file, "The certificate's private key"),
      text("tls-client-ca", "FILE", tls.client_ca_file,
           "Accept client certificates that these issued"),
      flag("tls-require-client-certificate", tls.require_client_certificate,
           "Refuse a client that shows no certificate"),

      text("admin-secret-file", "FILE", s.admin_secret_file,
           "Holds the secret of the key `admin`, which may do everything"),
      list("admin", "GRANTEE", access.admins, "A principal or group that may do everything"),
      flag("allow-anonymous", access.allow_anonymous,
           "Let in requests without credentials, also beyond loopback"),
      list("allowed-host", "NAME", s.api.allowed_hosts,
           "A further Host name for an anonymous server on loopback"),
      text("oidc-issuer", "URL", access.oidc.issuer, "Accept the bearer tokens of this issuer"),
      text("oidc-audience", "NAME", access.oidc.audience, "The audience that a token must name"),
      text("oidc-jwks-url", "URL", access.oidc.jwks_url,
           "The issuer's keys; by default, as its discovery document says"),
      text("oidc-groups-claim", "NAME", access.oidc.groups_claim,
           "The claim that lists a token's groups"),
      text("oidc-ca", "FILE", s.oidc_ca_file,
           "Trust these authorities for the issuer, not the system's"),
      text("audit-log", "FILE", s.api.audit_log,
           "Append the audit lines here, not to standard error"),

      number("max-body-bytes", s.http.max_body_bytes, 1, 1 << 30, "Largest request body"),
      number("max-header-bytes", s.http.max_header_bytes, 256, 1 << 24, "Largest header block"),
      number("max-buffered-bytes", s.http.max_buffered_bytes, 1, 1e12,
             "Memory for all large requests under way"),
      number("max-connections", s.http.max_connections, 1, 1e7,
             "Past it, a new connection replaces the stalest"),
      number("max-schema-depth", registry.max_schema_depth, 1, 1024, "Deepest nesting in a schema"),
      number("max-references", registry.max_references, 0, 5000,
             "Most schemas that one may refer to, directly or not"),
      number("max-subject-bytes", registry.max_subject_bytes, 1, INT_MAX, "Longest subject name"),
      number("max-comparison-seconds", registry.max_comparison_seconds, 0, 86400,
             "Time for comparing two schemas"),
      seconds("request-timeout-seconds", s.http.request_timeout,
              "Time for a client to send a request, and to take the answer"),
      seconds("idle-timeout-seconds", s.http.idle_timeout,
              "Time after which an idle connection is closed"),

      text("log-format", "FORMAT", s.log_format, "How to write the log", {"text", "json"}),
      text("log-level", "LEVEL", s.log_level, "The least that is logged",
           {"debug", "info", "warning", "error"}),
  };
}

}  // namespace

Options serve_options() {
  ServeSettings defaults;
  Options options{declare("config", "FILE", "A TOML file whose keys are the names of these flags",
                          Option::Kind::kText)};
  for (ServeSetting& setting : settings_of(defaults)) options.push_back(std::move(setting.option));
  return options;
}

Result<ServeSettings> read_serve_settings(Arguments arguments) {
  const Options options = serve_options();
  TRY(refuse_misspelt_variables(options));
  if (arguments.given("config")) TRY(offer_toml_file(arguments.text("config"), options, arguments));
  ServeSettings settings;
  for (const ServeSetting& setting : settings_of(settings))
    if (arguments.given(setting.option.name)) TRY(setting.store(arguments));
  return settings;
}

}  // namespace cadastre::cli
