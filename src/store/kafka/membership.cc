#include "store/kafka/membership.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "base/try.h"

namespace cadastre::store::kafka {

Result<std::unique_ptr<Membership>> Membership::join(const Cluster& cluster) {
  auto member = std::make_unique<Membership>();
  // On Confluent's topic, Confluent's group: a broker lets only one of the two products in.
  const std::string& topic = cluster.layout.default_topic;
  member->group_ =
      cluster.property("group.id", topic == "_schemas" ? "schema-registry" : "cadastre-" + topic);
  // The range strategy chooses the first member by client id, so with the time in it the leader
  // stays when others join. (With the sticky strategy, librdkafka 2.0 aborts if it is closed
  // halfway through joining.)
  const std::string client_id = fmt::format(
      "{}-{}", cluster.property("client.id", "cadastre"),
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1));
  member->client_ = TRY(Client::create(
      cluster,
      {// The shortest session that brokers allow by default.
       .defaults = {{"session.timeout.ms", "6000"}, {"heartbeat.interval.ms", "200"}},
       .required = {{"group.id", member->group_},
                    {"client.id", client_id},
                    {"partition.assignment.strategy", "range"},
                    {"enable.auto.commit", "false"}},
       .configure = [](rd_kafka_conf_t* conf) { rd_kafka_conf_set_rebalance_cb(conf, rebalance); },
       .owner = member.get()}));
  rd_kafka_poll_set_consumer(member->client_->handle());
  const PartitionList topics(rd_kafka_topic_partition_list_new(1));
  rd_kafka_topic_partition_list_add(topics.get(), cluster.layout.topic_of(kSystemLog).c_str(),
                                    RD_KAFKA_PARTITION_UA);
  if (const auto code = rd_kafka_subscribe(member->client_->handle(), topics.get()))
    return member->client_->failure("join the group", code);
  return member;
}

Membership::~Membership() {
  if (client_) rd_kafka_consumer_close(client_->handle());
}

void Membership::rebalance(rd_kafka_t* handle, rd_kafka_resp_err_t change,
                           rd_kafka_topic_partition_list_t* partitions, void* opaque) {
  auto& member = *static_cast<Membership*>(Client::owner_of(opaque));
  if (change != RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS) {
    // Every rebalance starts by revoking. The leader writes on until it hears the outcome.
    member.expired_ |= rd_kafka_assignment_lost(handle) != 0;
    rd_kafka_assign(handle, nullptr);
    return;
  }
  member.chosen_ = partitions->cnt > 0;
  // The partition is only a token, so librdkafka is given nothing to fetch.
  rd_kafka_assign(handle, PartitionList(rd_kafka_topic_partition_list_new(0)).get());
}

Result<bool> Membership::chosen() {
  const Message message(rd_kafka_consumer_poll(client_->handle(), 20));
  if (expired_) return Error{ErrorCode::kUnavailable, "Its session in the Kafka group has ended."};
  if (!message || !message->err || message->err == last_complaint_) return chosen_;
  last_complaint_ = message->err;
  if (message->err == RD_KAFKA_RESP_ERR_INCONSISTENT_GROUP_PROTOCOL)
    spdlog::warn(
        "Another program, such as Confluent's registry, is in the Kafka group {}. This node "
        "serves reads only until that one has stopped.",
        group_);
  else
    spdlog::warn("The Kafka group {}: {}", group_, rd_kafka_message_errstr(message.get()));
  return chosen_;
}

}  // namespace cadastre::store::kafka
