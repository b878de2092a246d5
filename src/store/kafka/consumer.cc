#include "store/kafka/consumer.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "base/try.h"

namespace cadastre::store::kafka {
namespace {

std::string_view bytes_of(const void* data, size_t size) {
  return size == 0 ? "" : std::string_view(static_cast<const char*>(data), size);
}

Writer writer_of(const rd_kafka_message_t& message) {
  rd_kafka_headers_t* headers = nullptr;
  const void* value = nullptr;
  size_t size = 0;
  if (rd_kafka_message_headers(&message, &headers) ||
      rd_kafka_header_get_last(headers, kWriterHeader, &value, &size))
    return Writer::kForeign;
  return bytes_of(value, size) == kFencedWriter ? Writer::kFenced : Writer::kUnfenced;
}

Entry entry_of(std::string_view log, const rd_kafka_message_t& message) {
  Entry entry{{log, bytes_of(message.key, message.key_len), std::nullopt,
               std::max<int64_t>(0, rd_kafka_message_timestamp(&message, nullptr))},
              message.offset,
              writer_of(message)};
  if (message.len > 0) entry.record.value = bytes_of(message.payload, message.len);
  return entry;
}

}  // namespace

Result<std::unique_ptr<Consumer>> Consumer::create(const Cluster& cluster, Isolation isolation) {
  auto consumer = std::make_unique<Consumer>();
  consumer->layout_ = cluster.layout;
  consumer->client_ = TRY(Client::create(
      cluster,
      {// A log that is added waits for the fetch under way. A full queue pauses fetching for 1 s.
       .defaults = {{"fetch.wait.max.ms", "100"},
                    {"fetch.error.backoff.ms", "50"},
                    {"queued.min.messages", "1000000"},
                    {"queued.max.messages.kbytes", "262144"},
                    {"check.crcs", "true"}},
       .required = {isolation_property(isolation),
                    {"auto.offset.reset", "error"},
                    {"enable.auto.offset.store", "false"},
                    {"enable.partition.eof", "true"}}}));
  consumer->queue_.reset(rd_kafka_queue_new(consumer->client_->handle()));
  return consumer;
}

Consumer::~Consumer() {
  for (const auto& [log, topic] : topics_) rd_kafka_consume_stop(topic.get(), 0);
}

void Consumer::add(const std::string& log, int64_t offset) {
  auto& topic = topics_[log];
  if (topic) return;
  topic.reset(rd_kafka_topic_new(client_->handle(), layout_.topic_of(log).c_str(), nullptr));
  logs_[topic.get()] = log;
  // Starting before the partition's broker is known would cost a pause of half a second.
  const rd_kafka_metadata_t* metadata = nullptr;
  if (!rd_kafka_metadata(client_->handle(), 0, topic.get(), &metadata, 500))
    rd_kafka_metadata_destroy(metadata);
  rd_kafka_consume_start_queue(topic.get(), 0, offset, queue_.get());
}

Result<bool> Consumer::poll(const Sink& sink) {
  constexpr int kWaitMs = 50;
  constexpr int kMostMessages = 1000;
  rd_kafka_poll(client_->handle(), 0);  // Or the client's events would pile up.
  bool any = false;
  for (int count = 0; count < kMostMessages; ++count) {
    const Message message(rd_kafka_consume_queue(queue_.get(), count == 0 ? kWaitMs : 0));
    if (!message) break;
    if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
      sink.record(entry_of(logs_[message->rkt], *message));
    } else if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      sink.end(logs_[message->rkt], message->offset);
    } else {
      const std::string_view cause = rd_kafka_message_errstr(message.get());
      switch (message->err) {
        case RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET:
        case RD_KAFKA_RESP_ERR__BAD_COMPRESSION:
        case RD_KAFKA_RESP_ERR__BAD_MSG:
        case RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED:
          return client_->failure("give every record", cause);
        default:  // librdkafka tries again.
          if (last_complaint_ != cause) spdlog::warn("Reading from Kafka: {}", cause);
          last_complaint_ = cause;
          continue;
      }
    }
    any = true;
  }
  return any;
}

Result<void> Consumer::poll_until(const Sink& sink, const std::function<bool()>& done) {
  constexpr std::chrono::seconds kPatience{15};
  for (Clock::time_point heard = Clock::now(); !done();) {
    if (TRY(poll(sink))) heard = Clock::now();
    if (Clock::now() - heard > kPatience)
      return client_->failure("give every record",
                              last_complaint_.empty() ? "it has gone silent" : last_complaint_);
  }
  return {};
}

}  // namespace cadastre::store::kafka
