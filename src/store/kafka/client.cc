#include "store/kafka/client.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <syslog.h>

#include <array>

#include "base/json.h"

namespace cadastre::store::kafka {

Result<std::unique_ptr<Client>> Client::create(const Cluster& cluster, const Role& role) {
  Properties properties = role.required;
  properties.insert(
      {{"bootstrap.servers", cluster.layout.brokers}, {"allow.auto.create.topics", "false"}});
  Properties chosen = cluster.settings.kafka_properties;
  // Each of these belongs to one role, which takes it from the settings itself.
  chosen.erase("group.id");
  chosen.erase("group.instance.id");
  chosen.erase("transactional.id");
  properties.merge(chosen);
  properties.insert(role.defaults.begin(), role.defaults.end());
  properties.insert({{"client.id", "cadastre"},
                     {"log_level", "4"},
                     {"log.connection.close", "false"},
                     {"reconnect.backoff.max.ms", "500"},
                     {"retry.backoff.ms", "20"},
                     {"socket.keepalive.enable", "true"},
                     {"socket.nagle.disable", "true"},
                     {"socket.timeout.ms", "10000"},
                     {"topic.metadata.refresh.fast.interval.ms", "50"}});

  Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
  std::array<char, 512> cause{};
  for (const auto& [name, value] : properties)
    if (rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), cause.data(), cause.size()) !=
        RD_KAFKA_CONF_OK)
      return Error{ErrorCode::kBadInput,
                   fmt::format("The Kafka property {} cannot be used: {}. Use librdkafka's names "
                               "and values.",
                               quote(name), cause.data())};

  auto client = std::make_unique<Client>();
  client->owner_ = role.owner;
  rd_kafka_conf_set_opaque(conf.get(), client.get());
  rd_kafka_conf_set_log_cb(conf.get(), log);
  // The same failures reach log(), and this keeps them from coming twice.
  rd_kafka_conf_set_error_cb(conf.get(), [](rd_kafka_t*, int, const char*, void*) {});
  if (role.configure) role.configure(conf.get());
  client->handle_.reset(rd_kafka_new(role.type, conf.get(), cause.data(), cause.size()));
  if (!client->handle_)
    return Error{ErrorCode::kBadInput,
                 fmt::format("The Kafka properties cannot be used: {}", cause.data())};
  (void)conf.release();  // The handle has taken it over.
  return client;
}

void Client::log(const rd_kafka_t* handle, int level, const char* facility, const char* text) {
  // One set of properties serves producers and consumers, and each warns of the other's.
  if (std::string_view(facility) == "CONFWARN") return;
  if (std::string_view(facility) == "FAIL") {
    // Every client fails again and again in an outage, which the store reports once.
    auto& client = *static_cast<Client*>(rd_kafka_opaque(handle));
    const std::lock_guard lock(client.mutex_);
    client.connection_failure_ = text;
    client.connection_failed_at_ = Clock::now();
    return;
  }
  spdlog::log(level <= LOG_WARNING ? spdlog::level::warn : spdlog::level::info, "librdkafka {}: {}",
              facility, text);
}

Error Client::failure(std::string_view action, std::string_view cause) const {
  std::string message = fmt::format("Kafka could not {}: {}.", action, cause);
  const std::lock_guard lock(mutex_);
  if (!connection_failure_.empty() &&
      Clock::now() - connection_failed_at_ < std::chrono::minutes(1))
    message += fmt::format(" The latest connection failure: {}", connection_failure_);
  return {ErrorCode::kUnavailable, std::move(message)};
}

Error Client::failure(std::string_view action, rd_kafka_resp_err_t code) const {
  return failure(action, rd_kafka_err2str(code));
}

}  // namespace cadastre::store::kafka
