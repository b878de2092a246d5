#include "store/kafka/topics.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <span>
#include <thread>

#include "base/text.h"
#include "base/try.h"

namespace cadastre::store::kafka {
namespace {

constexpr int kAdminTimeoutMs = 10'000;

Error refusal(std::string_view topic, std::string_view cause) {
  return {ErrorCode::kStoreFailed, fmt::format("The topic {} {}", topic, cause)};
}

Properties settings_of(const rd_kafka_ConfigResource_t* topic) {
  Properties settings;
  size_t count = 0;
  const rd_kafka_ConfigEntry_t** entries = rd_kafka_ConfigResource_configs(topic, &count);
  for (const rd_kafka_ConfigEntry_t* entry : std::span(entries, count))
    if (const char* value = rd_kafka_ConfigEntry_value(entry))
      settings[rd_kafka_ConfigEntry_name(entry)] = value;
  return settings;
}

Result<int64_t> check_topic(const rd_kafka_ConfigResource_t* topic) {
  const char* name = rd_kafka_ConfigResource_name(topic);
  if (const rd_kafka_resp_err_t code = rd_kafka_ConfigResource_error(topic))
    return refusal(name, fmt::format("cannot be checked: {}. Cadastre needs the DescribeConfigs "
                                     "permission on it.",
                                     rd_kafka_err2str(code)));
  Properties settings = settings_of(topic);
  if (settings["cleanup.policy"] != "compact")
    return refusal(name, fmt::format("has cleanup.policy={}, so Kafka would delete schemas as they "
                                     "age. Set cleanup.policy=compact on it.",
                                     settings["cleanup.policy"]));
  if (settings["unclean.leader.election.enable"] == "true")
    return refusal(name,
                   "allows unclean leader election, which can drop acknowledged schemas. Set "
                   "unclean.leader.election.enable=false on it.");
  constexpr int64_t kKafkasDefault = 1'048'588;
  return parse_number<int64_t>(settings["max.message.bytes"]).value_or(kKafkasDefault);
}

}  // namespace

Properties::value_type isolation_property(Isolation isolation) {
  return {"isolation.level",
          isolation == Isolation::kCommitted ? "read_committed" : "read_uncommitted"};
}

Result<Topics> Topics::connect(const Cluster& cluster, Isolation isolation) {
  return Topics(cluster.layout,
                TRY(Client::create(cluster, {.required = {isolation_property(isolation)}})));
}

Result<Topics::Metadata> Topics::metadata(bool all_topics, int timeout_ms) const {
  const rd_kafka_metadata_t* found = nullptr;
  if (const auto code =
          rd_kafka_metadata(client_->handle(), all_topics, nullptr, &found, timeout_ms))
    return client_->failure("be reached at " + layout_.brokers, code);
  return Metadata(found);
}

Result<std::vector<std::string>> Topics::existing_logs() const {
  const Metadata cluster = TRY(metadata(true, kAdminTimeoutMs));
  std::vector<std::string> logs;
  for (const rd_kafka_metadata_topic_t& topic : std::span(cluster->topics, cluster->topic_cnt)) {
    std::optional<std::string> log = layout_.log_of(topic.topic);
    if (!log) continue;
    if (topic.partition_cnt > 1)
      return refusal(topic.topic, fmt::format("has {} partitions, so its records have no one "
                                              "order. Name a topic with one partition.",
                                              topic.partition_cnt));
    logs.push_back(std::move(*log));
  }
  return logs;
}

Result<Topics::Event> Topics::administer(
    std::string_view action,
    const std::function<void(const rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)>& send) const {
  const Owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options(
      rd_kafka_AdminOptions_new(client_->handle(), RD_KAFKA_ADMIN_OP_ANY));
  rd_kafka_AdminOptions_set_request_timeout(options.get(), kAdminTimeoutMs, nullptr, 0);
  const Queue answers(rd_kafka_queue_new(client_->handle()));
  send(options.get(), answers.get());
  Event answer(rd_kafka_queue_poll(answers.get(), 2 * kAdminTimeoutMs));
  if (!answer) return client_->failure(action, RD_KAFKA_RESP_ERR__TIMED_OUT);
  if (rd_kafka_event_error(answer.get()))
    return client_->failure(action, rd_kafka_event_error_string(answer.get()));
  return answer;
}

Result<Offsets> Topics::check(const std::vector<std::string>& logs) const {
  Offsets limits;
  if (logs.empty()) return limits;
  std::vector<rd_kafka_ConfigResource_t*> asked;
  for (const std::string& log : logs)
    asked.push_back(
        rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, layout_.topic_of(log).c_str()));
  const Event answer = TRY(administer("describe the topics", [&](auto* options, auto* answers) {
    rd_kafka_DescribeConfigs(client_->handle(), asked.data(), asked.size(), options, answers);
    rd_kafka_ConfigResource_destroy_array(asked.data(), asked.size());
  }));
  size_t count = 0;
  const rd_kafka_ConfigResource_t** topics = rd_kafka_DescribeConfigs_result_resources(
      rd_kafka_event_DescribeConfigs_result(answer.get()), &count);
  for (const rd_kafka_ConfigResource_t* topic : std::span(topics, count))
    limits[*layout_.log_of(rd_kafka_ConfigResource_name(topic))] = TRY(check_topic(topic));
  return limits;
}

Result<void> Topics::create(const std::vector<std::string>& logs) const {
  if (logs.empty()) return {};
  const int copies = std::min(3, TRY(metadata(false, kAdminTimeoutMs))->broker_cnt);
  std::vector<rd_kafka_NewTopic_t*> wanted;
  for (const std::string& log : logs) {
    rd_kafka_NewTopic_t* topic = wanted.emplace_back(
        rd_kafka_NewTopic_new(layout_.topic_of(log).c_str(), 1, copies, nullptr, 0));
    rd_kafka_NewTopic_set_config(topic, "cleanup.policy", "compact");
    rd_kafka_NewTopic_set_config(topic, "min.insync.replicas", copies == 3 ? "2" : "1");
    rd_kafka_NewTopic_set_config(topic, "unclean.leader.election.enable", "false");
  }
  const Event answer = TRY(administer("create the topics", [&](auto* options, auto* answers) {
    rd_kafka_CreateTopics(client_->handle(), wanted.data(), wanted.size(), options, answers);
    rd_kafka_NewTopic_destroy_array(wanted.data(), wanted.size());
  }));
  size_t count = 0;
  const rd_kafka_topic_result_t** results =
      rd_kafka_CreateTopics_result_topics(rd_kafka_event_CreateTopics_result(answer.get()), &count);
  for (const rd_kafka_topic_result_t* result : std::span(results, count)) {
    const rd_kafka_resp_err_t code = rd_kafka_topic_result_error(result);
    const char* name = rd_kafka_topic_result_name(result);
    if (code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS) continue;
    if (code)
      return refusal(name, fmt::format("cannot be created: {} Create it yourself, with one "
                                       "partition and cleanup.policy=compact.",
                                       rd_kafka_topic_result_error_string(result)));
    spdlog::info("Created the topic {} with replication factor {}.", name, copies);
  }
  TRY(ends(logs, std::chrono::milliseconds(kAdminTimeoutMs)));
  return {};
}

Result<Offsets> Topics::ends(const std::vector<std::string>& logs,
                             std::chrono::milliseconds time) const {
  const Clock::time_point deadline = Clock::now() + time;
  const auto ms_left = [&] {
    return std::max(1, static_cast<int>((deadline - Clock::now()) / std::chrono::milliseconds(1)));
  };
  while (true) {
    Result<Offsets> found = ask_ends(logs, ms_left());
    rd_kafka_poll(client_->handle(), 0);  // Or the client's events would pile up.
    if (found || Clock::now() >= deadline) return found;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    (void)metadata(true, ms_left());  // A partition may have moved to another broker.
  }
}

Result<Offsets> Topics::ask_ends(const std::vector<std::string>& logs, int timeout_ms) const {
  const PartitionList partitions(rd_kafka_topic_partition_list_new(0));
  for (const std::string& log : logs)
    rd_kafka_topic_partition_list_add(partitions.get(), layout_.topic_of(log).c_str(), 0)->offset =
        RD_KAFKA_OFFSET_END;
  if (const auto code = rd_kafka_offsets_for_times(client_->handle(), partitions.get(), timeout_ms))
    return client_->failure("be reached at " + layout_.brokers, code);
  Offsets found;
  for (const rd_kafka_topic_partition_t& partition :
       std::span(partitions->elems, partitions->cnt)) {
    if (partition.err || partition.offset < 0)
      return client_->failure(fmt::format("find the end of {}", partition.topic), partition.err);
    found[*layout_.log_of(partition.topic)] = partition.offset;
  }
  return found;
}

}  // namespace cadastre::store::kafka
