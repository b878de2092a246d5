#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <set>

#include "base/digest.h"
#include "base/errors.h"
#include "base/text.h"
#include "base/try.h"
#include "cadastre/text_serde.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/output.h"
#include "cli/records/kafka.h"
#include "cli/schema_input.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

using Kind = Option::Kind;
using Clock = std::chrono::steady_clock;
using Message = Owned<rd_kafka_message_t, rd_kafka_message_destroy>;
using Partitions = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

volatile std::sig_atomic_t interrupted = 0;

// The first signal ends the run in good order; a second one ends it at once.
void stop_on_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

PayloadView part_of(const rd_kafka_message_t& message, RecordPart part) {
  const bool is_key = part == RecordPart::kKey;
  PayloadView view;
  if (const void* data = is_key ? message.key : message.payload)
    view.bytes.emplace(static_cast<const char*>(data), is_key ? message.key_len : message.len);
  rd_kafka_headers_t* headers = nullptr;
  const void* header = nullptr;
  size_t size = 0;
  if (!rd_kafka_message_headers(&message, &headers) &&
      !rd_kafka_header_get_last(headers, schema_header_name(part), &header, &size))
    view.header = {static_cast<const char*>(header), size};
  return view;
}

class MessageDecoder {
 public:
  MessageDecoder(const Client& client, const Arguments& arguments)
      : deserializer_(client, {arguments.text("subject")}),
        key_form_(arguments.text("keys")),
        details_(arguments.flag("details")) {}

  Result<std::string> line_for(const rd_kafka_message_t& message) const {
    const TextRecord value = TRY(deserializer_.deserialize(part_of(message, RecordPart::kValue)));
    if (key_form_.empty() && !details_) return value.json.value_or("null");
    std::string line = "{";
    if (details_)
      line += fmt::format(R"("partition":{},"offset":{},"timestamp":{},)", message.partition,
                          message.offset, rd_kafka_message_timestamp(&message, nullptr));
    if (details_ && value.schema && value.schema->id != 0)
      line += fmt::format(R"("schemaId":{},)", value.schema->id);
    if (!key_form_.empty()) {
      const Result<std::string> key = decode_key(part_of(message, RecordPart::kKey));
      if (!key) return at_place("key", key.error());
      line += fmt::format(R"("key":{},)", *key);
    }
    return line + fmt::format(R"("value":{}}})", value.json.value_or("null"));
  }

 private:
  Result<std::string> decode_key(const PayloadView& key) const {
    if (!key.bytes) return "null";
    if (key_form_ == "schema") return *TRY(deserializer_.deserialize(key)).json;
    if (key_form_ == "base64") return quote(to_base64(*key.bytes));
    if (is_utf8(*key.bytes)) return quote(*key.bytes);
    return bad_input("it is not UTF-8 text. Try --keys base64 or --keys schema.");
  }

  TextDeserializer deserializer_;
  std::string key_form_;
  bool details_;
};

// Any other error, such as the registry being down, would skip good messages.
bool is_fault_of_message(const Error& error) {
  return error.code == ErrorCode::kInvalidData || error.code == ErrorCode::kBadInput ||
         error.code == ErrorCode::kSchemaNotFound || error.code == ErrorCode::kInvalidSchema;
}

Result<KafkaHandle> start_reading(const Arguments& arguments) {
  const bool in_group = arguments.given("group");
  const bool from_beginning = arguments.flag("from-beginning");
  // librdkafka wants a group's name even from a reader that joins none.
  KafkaHandle kafka = TRY(
      open_kafka(arguments, RD_KAFKA_CONSUMER,
                 {{"group.id", in_group ? arguments.text("group") : "cadastre-" + random_uuid()},
                  {"auto.offset.reset", from_beginning ? "earliest" : "latest"},
                  {"enable.auto.commit", in_group ? "true" : "false"},
                  {"enable.auto.offset.store", "false"},
                  {"enable.partition.eof", "true"},
                  {"fetch.wait.max.ms", "100"}}));
  rd_kafka_poll_set_consumer(kafka.get());
  const int count = TRY(count_partitions(arguments, kafka));
  const Partitions wanted(rd_kafka_topic_partition_list_new(count));
  for (int partition = 0; partition < (in_group ? 1 : count); ++partition)
    rd_kafka_topic_partition_list_add(wanted.get(), arguments.text("topic").c_str(), partition)
        ->offset = from_beginning ? RD_KAFKA_OFFSET_BEGINNING : RD_KAFKA_OFFSET_END;
  if (const auto code =
          (in_group ? rd_kafka_subscribe : rd_kafka_assign)(kafka.get(), wanted.get()))
    return kafka_error("start reading", code);
  return kafka;
}

class Reader {
 public:
  Reader(const Arguments& arguments, KafkaHandle kafka, MessageDecoder decoder)
      : kafka_(std::move(kafka)),
        decoder_(std::move(decoder)),
        in_group_(arguments.given("group")),
        to_end_(arguments.flag("exit-at-end")),
        patience_(arguments.number("timeout")),
        messages_left_(arguments.given("max-messages") ? arguments.integer("max-messages")
                                                       : INT64_MAX) {}
  ~Reader() { rd_kafka_consumer_close(kafka_.get()); }  // Commits the stored offsets.

  // Gives the number of messages that could not be read.
  Result<size_t> run() {
    while (!interrupted && messages_left_ > 0 && !done_) {
      Message message(rd_kafka_consumer_poll(kafka_.get(), 0));
      if (!message) message = TRY(await_message());
      if (message) TRY(message->err ? take_event(*message) : take_record(*message));
    }
    return unreadable_;
  }

 private:
  // Null after a signal. librdkafka never gives up on a broker, so a run that should end has to.
  Result<Message> await_message() {
    TRY(flush_output());
    for (const Clock::time_point start = Clock::now(); !interrupted;) {
      if (Message message{rd_kafka_consumer_poll(kafka_.get(), 100)}) return message;
      if (to_end_ && Clock::now() - start > patience_)
        return Error{ErrorCode::kUnavailable,
                     fmt::format("cannot reach the end of the topic: nothing has come for {} s. "
                                 "Check the brokers{}, or raise --timeout.",
                                 patience_.count(), in_group_ ? " and the group's members" : "")};
    }
    return Message();
  }

  Result<void> take_record(const rd_kafka_message_t& message) {
    --messages_left_;
    if (Result<std::string> line = decoder_.line_for(message)) {
      print_line(on_one_line(std::move(*line)));
    } else {
      const Error error = at_place(
          fmt::format("partition {}, offset {}", message.partition, message.offset), line.error());
      if (!is_fault_of_message(error)) return error;
      print_error(error.message);
      ++unreadable_;
    }
    if (!in_group_) return {};
    // The group moves past a message only once its line has left this process.
    TRY(flush_output());
    rd_kafka_offset_store(message.rkt, message.partition, message.offset);
    return {};
  }

  Result<void> take_event(const rd_kafka_message_t& event) {
    if (event.err == RD_KAFKA_RESP_ERR__MAX_POLL_EXCEEDED) return {};  // It joins again.
    if (event.err != RD_KAFKA_RESP_ERR__PARTITION_EOF)
      return Error{ErrorCode::kUnavailable,
                   fmt::format("cannot read from Kafka: {}", rd_kafka_message_errstr(&event))};
    if (!to_end_) return {};
    ended_.insert(event.partition);
    rd_kafka_topic_partition_list_t* list = nullptr;
    if (const auto code = rd_kafka_assignment(kafka_.get(), &list))
      return kafka_error("list the partitions", code);
    const Partitions assigned(list);
    done_ = std::all_of(list->elems, list->elems + list->cnt,
                        [&](const auto& each) { return ended_.contains(each.partition); });
    return {};
  }

  KafkaHandle kafka_;
  MessageDecoder decoder_;
  bool in_group_;
  bool to_end_;
  std::chrono::duration<double> patience_;
  int64_t messages_left_;
  std::set<int> ended_;
  bool done_ = false;
  size_t unreadable_ = 0;
};

Result<ExitStatus> consume(const Arguments& arguments) {
  if (arguments.given("max-messages") && arguments.integer("max-messages") < 1)
    return bad_input("--max-messages takes a number from 1");
  MessageDecoder decoder(TRY(connect(arguments)), arguments);
  Reader reader(arguments, TRY(start_reading(arguments)), std::move(decoder));
  stop_on_signals();
  const size_t unreadable = TRY(reader.run());
  if (unreadable == 0) return ExitStatus::kDone;
  return bad_input(count_of(unreadable, "message") + " could not be read");
}

}  // namespace

Command consume_command() {
  const Options reading = {
      {.name = "from-beginning",
       .help = "Start at the oldest message, unless the group has a position",
       .kind = Kind::kFlag},
      {.name = "exit-at-end",
       .help = "Stop at the end of every partition; fail if nothing comes for --timeout",
       .kind = Kind::kFlag,
       .letter = 'e'},
      {.name = "max-messages",
       .value_name = "N",
       .help = "Stop after this many",
       .kind = Kind::kInteger,
       .letter = 'n'},
      {.name = "group", .value_name = "GROUP", .help = "Join this group, and commit offsets"},
      keys_option(),
      {.name = "details",
       .help = "Add each message's partition, offset, timestamp and schema id",
       .kind = Kind::kFlag},
      reader_subject_option()};
  return {.name = "consume",
          .summary = "Print a Kafka topic's messages as JSON Lines",
          .description =
              "A tombstone prints as null. A bad message is reported with its offset, the others "
              "are printed, and the exit status is 2.",
          .examples = {{"Follow a topic", "cadastre consume orders -b kafka:9092"},
                       {"All of it, in the form that produce takes",
                        "cadastre consume orders -b kafka:9092 --from-beginning -e --keys string"}},
          .positionals = {topic_option()},
          .options = kafka_options() + reading + connection_options(),
          .run = consume};
}

}  // namespace cadastre::cli
