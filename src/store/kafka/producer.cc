#include "store/kafka/producer.h"

#include <fmt/core.h>

#include "base/try.h"

namespace cadastre::store::kafka {
namespace {

constexpr std::chrono::milliseconds kPatience{4000};

using Outcome = Owned<rd_kafka_error_t, rd_kafka_error_destroy>;

}  // namespace

Result<std::unique_ptr<Producer>> Producer::fence_others(const Cluster& cluster,
                                                         const std::stop_token& stop) {
  auto producer = std::make_unique<Producer>();
  producer->layout_ = cluster.layout;
  producer->fenced_ = !cluster.settings.kafka_unfenced;
  Client::Role role{
      .type = RD_KAFKA_PRODUCER,
      // The topics have the say on size, and a batch stays well below their usual limit.
      .defaults = {{"linger.ms", "0"},
                   {"message.max.bytes", "1000000000"},
                   {"batch.size", "262144"},
                   {"queue.buffering.max.messages", "10000000"}},
      .required = {{"acks", "all"}, {"enable.idempotence", "true"}},
      .configure = [](rd_kafka_conf_t* conf) { rd_kafka_conf_set_dr_msg_cb(conf, delivered); },
      .owner = producer.get()};
  const std::string id =
      cluster.property("transactional.id", "cadastre-" + cluster.layout.default_topic);
  if (producer->fenced_) role.required["transactional.id"] = id;
  producer->client_ = TRY(Client::create(cluster, role));
  if (!producer->fenced_) return producer;

  // In short rounds, each of which resumes the last, so that a stop is not kept waiting.
  constexpr int kRoundMs = 250;
  constexpr int kRounds = 60;
  for (int round = 1;; ++round) {
    const Outcome failed(rd_kafka_init_transactions(producer->client_->handle(), kRoundMs));
    if (!failed) return producer;
    if (round < kRounds && rd_kafka_error_is_retriable(failed.get()) && !stop.stop_requested())
      continue;
    return producer->client_->failure(
        "begin transactions",
        fmt::format("{}. They need the Write permission on the transactional id {}, and as many "
                    "brokers as transaction.state.log.replication.factor says; --kafka-unfenced "
                    "does without them",
                    rd_kafka_error_string(failed.get()), id));
  }
}

Producer::~Producer() {
  if (!client_) return;
  rd_kafka_purge(client_->handle(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
  rd_kafka_poll(client_->handle(), 0);
}

Result<int64_t> Producer::commit(std::span<const Record> records) {
  if (fenced_) TRY(check("begin a write", rd_kafka_begin_transaction(client_->handle())));
  ends_.clear();
  for (const Record& record : records) TRY(send(view_of(record)));
  TRY(await_deliveries());

  const Offsets ends = ends_;
  for (const auto& [log, end] : ends)
    if (log != kSystemLog)
      TRY(send({kSystemLog, fmt::format("{}{}", kEndKeyPrefix, log), std::to_string(end)}));
  TRY(send({kSystemLog, kWriteKey, kFormatVersion}));
  TRY(await_deliveries());
  if (fenced_)
    TRY(check("commit a write", rd_kafka_commit_transaction(client_->handle(), kPatience.count())));
  return ends_.find(kSystemLog)->second;
}

Result<void> Producer::send(const RecordView& record) {
  auto& topic = topics_[std::string(record.log)];
  if (!topic)
    topic.reset(
        rd_kafka_topic_new(client_->handle(), layout_.topic_of(record.log).c_str(), nullptr));
  const std::string_view writer = fenced_ ? kFencedWriter : kUnfencedWriter;
  const std::string_view value = record.value.value_or(std::string_view());
  if (const auto code = rd_kafka_producev(
          client_->handle(), RD_KAFKA_V_RKT(topic.get()), RD_KAFKA_V_PARTITION(0),
          RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY),
          RD_KAFKA_V_KEY(record.key.data(), record.key.size()),
          RD_KAFKA_V_VALUE(const_cast<char*>(value.data()), value.size()),
          RD_KAFKA_V_TIMESTAMP(record.timestamp_ms),
          RD_KAFKA_V_HEADER(kWriterHeader, writer.data(), static_cast<ssize_t>(writer.size())),
          RD_KAFKA_V_END))
    return client_->failure("take a write", code);
  ++undelivered_;
  return {};
}

void Producer::delivered(rd_kafka_t*, const rd_kafka_message_t* message, void* opaque) {
  auto& producer = *static_cast<Producer*>(Client::owner_of(opaque));
  --producer.undelivered_;
  if (!producer.delivery_error_) producer.delivery_error_ = message->err;
  // A retry that the broker knew for a duplicate may come without its offset.
  if (!producer.delivery_error_ && message->offset < 0)
    producer.delivery_error_ = RD_KAFKA_RESP_ERR_DUPLICATE_SEQUENCE_NUMBER;
  int64_t& end = producer.ends_[*producer.layout_.log_of(rd_kafka_topic_name(message->rkt))];
  end = std::max(end, message->offset + 1);
}

Result<void> Producer::await_deliveries() {
  for (Clock::time_point heard = Clock::now(); undelivered_ > 0 && !delivery_error_;) {
    const int before = undelivered_;
    rd_kafka_poll(client_->handle(), 100);
    if (undelivered_ < before) heard = Clock::now();
    if (Clock::now() - heard > kPatience) delivery_error_ = RD_KAFKA_RESP_ERR__TIMED_OUT;
  }
  if (!delivery_error_) return {};
  const rd_kafka_resp_err_t fatal = rd_kafka_fatal_error(client_->handle(), nullptr, 0);
  return client_->failure("take a write", fatal ? fatal : delivery_error_);
}

Result<void> Producer::check(std::string_view action, rd_kafka_error_t* outcome) const {
  const Outcome failed(outcome);
  if (failed) return client_->failure(action, rd_kafka_error_string(outcome));
  return {};
}

}  // namespace cadastre::store::kafka
