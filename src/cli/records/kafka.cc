#include "cli/records/kafka.h"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <thread>

#include "base/errors.h"
#include "base/json.h"
#include "base/text.h"
#include "base/try.h"
#include "cli/files.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

// The text is left out of the error, because it may be a password.
Result<void> set_property(std::string_view text, std::string_view place,
                          KafkaProperties& properties) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    return bad_input(fmt::format("{}: a property is written NAME=VALUE", place));
  properties[std::string(trim(text.substr(0, equals)))] = trim(text.substr(equals + 1));
  return {};
}

Result<void> add_users_properties(const Arguments& arguments, KafkaProperties& properties) {
  if (arguments.given("properties")) {
    const std::string& path = arguments.text("properties");
    const std::string text = TRY(read_text(path));
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
      const std::string place = fmt::format("{}, line {}", path, ++number);
      if (!trim(line).empty() && !trim(line).starts_with('#'))
        TRY(set_property(line, place, properties));
    }
  }
  for (const std::string& text : arguments.list("property"))
    TRY(set_property(text, "-X", properties));
  if (arguments.given("bootstrap")) properties["bootstrap.servers"] = arguments.text("bootstrap");
  if (!properties.contains("bootstrap.servers"))
    return bad_input("name the Kafka brokers with --bootstrap HOST:PORT");
  return {};
}

void log_line(const rd_kafka_t*, int, const char*, const char* text) {
  print_note(fmt::format("librdkafka: {}", text));
}

}  // namespace

Option topic_option() {
  return {.name = "topic", .value_name = "TOPIC", .help = "The Kafka topic", .required = true};
}

Options kafka_options() {
  return {{.name = "bootstrap",
           .value_name = "HOST:PORT",
           .help = "Kafka brokers, with commas between",
           .environment = "CADASTRE_BOOTSTRAP",
           .letter = 'b',
           .alias = "bootstrap-server"},
          {.name = "property",
           .value_name = "NAME=VALUE",
           .help = "A librdkafka setting",
           .letter = 'X',
           .repeated = true},
          {.name = "properties",
           .value_name = "FILE",
           .help = "Such settings, one a line",
           .alias = "config-file"}};
}

Option keys_option() {
  return {.name = "keys",
          .value_name = "FORM",
          .help = R"(Make each line {"key": ..., "value": ...}, with keys in this form)",
          .choices = {"string", "base64", "schema"}};
}

Result<KafkaHandle> open_kafka(const Arguments& arguments, rd_kafka_type_t type,
                               KafkaProperties defaults,
                               const std::function<void(rd_kafka_conf_t*)>& configure) {
  defaults.insert({{"client.id", "cadastre"}, {"log_level", "4"}});
  TRY(add_users_properties(arguments, defaults));
  Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
  rd_kafka_conf_set_log_cb(conf.get(), log_line);
  // What reaches this callback is logged too.
  rd_kafka_conf_set_error_cb(conf.get(), [](rd_kafka_t*, int, const char*, void*) {});
  if (configure) configure(conf.get());

  std::array<char, 512> cause{};
  const auto refused = [&] { return at_place("Kafka settings", bad_input(cause.data())); };
  for (const auto& [name, value] : defaults) {
    const auto result =
        rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), cause.data(), cause.size());
    if (result != RD_KAFKA_CONF_OK) return refused();
  }
  KafkaHandle kafka(rd_kafka_new(type, conf.get(), cause.data(), cause.size()));
  if (!kafka) return refused();
  (void)conf.release();
  return kafka;
}

Result<int> count_partitions(const Arguments& arguments, const KafkaHandle& kafka) {
  const std::string& name = arguments.text("topic");
  const std::string action = "use topic " + quote(name);
  const Owned<rd_kafka_topic_t, rd_kafka_topic_destroy> topic(
      rd_kafka_topic_new(kafka.get(), name.c_str(), nullptr));
  if (!topic) return kafka_error(action, rd_kafka_last_error());
  const int timeout_ms = static_cast<int>(arguments.number("timeout") * 1000);
  // A topic that was just created, perhaps by this very question, takes a moment to appear.
  for (int tries_left = 20;; --tries_left) {
    const rd_kafka_metadata_t* answer = nullptr;
    if (const auto code = rd_kafka_metadata(kafka.get(), 0, topic.get(), &answer, timeout_ms))
      return kafka_error("reach a Kafka broker", code);
    const Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
    const auto code =
        metadata->topic_cnt == 1 ? metadata->topics->err : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    if (!code) return metadata->topics->partition_cnt;
    const bool may_pass = code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART ||
                          code == RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
    if (!may_pass || tries_left == 0) return kafka_error(action, code);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

Error kafka_error(std::string_view action, rd_kafka_resp_err_t code) {
  return {ErrorCode::kUnavailable, fmt::format("cannot {}: {}", action, rd_kafka_err2str(code))};
}

}  // namespace cadastre::cli
