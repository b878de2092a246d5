#include <fmt/core.h>

#include <algorithm>
#include <iostream>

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

constexpr const char* kKeyPrefix = "key-";

Options serializer_options(const std::string& prefix) {
  Options options =
      schema_file_options(prefix) +
      Options{
          {.name = prefix + "id", .value_name = "ID", .help = "A schema's id, instead of a file"},
          {.name = prefix + "strategy",
           .value_name = "STRATEGY",
           .help = "How the subject is named",
           .default_value = "topic",
           .choices = {"topic", "record", "topic-record", "associated"}},
          {.name = prefix + "subject",
           .value_name = "SUBJECT",
           .help = "The subject, instead of a strategy"},
          record_name_option(prefix)};
  if (!prefix.empty())
    for (Option& option : options)
      option.help = "As --" + option.name.substr(prefix.size()) + ", for keys";
  return options;
}

SubjectStrategy strategy_of(std::string_view word) {
  if (word == "record") return SubjectStrategy::kRecordName;
  if (word == "topic-record") return SubjectStrategy::kTopicRecordName;
  return word == "associated" ? SubjectStrategy::kAssociated : SubjectStrategy::kTopicName;
}

Result<TextSerializer> serializer_for(const Client& client, const Arguments& arguments,
                                      RecordPart part) {
  const std::string prefix = part == RecordPart::kKey ? kKeyPrefix : "";
  SerializerSettings settings{
      .topic = arguments.text("topic"),
      .part = part,
      .strategy = strategy_of(arguments.text(prefix + "strategy")),
      .subject = arguments.text(prefix + "subject"),
      .choice = SchemaChoice::kLatest,
      .framing = arguments.flag("guid-header") ? Framing::kGuidHeader : Framing::kIdPrefix,
      .normalize = arguments.flag("normalize")};
  const std::string& path = arguments.text(prefix + "schema");
  std::optional<SchemaDefinition> schema;
  if (arguments.given(prefix + "schema")) {
    if (arguments.given(prefix + "id"))
      return bad_input(fmt::format("give --{0}schema or --{0}id, not both", prefix));
    if (path == "-")
      return bad_input("standard input holds the records, so give the schema a file");
    schema = TRY(read_schema_file(arguments, path, prefix));
    settings.choice =
        arguments.flag("no-register") ? SchemaChoice::kLookup : SchemaChoice::kRegister;
  } else if (arguments.given(prefix + "id")) {
    settings.choice = SchemaChoice::kFixedId;
    settings.schema_id = TRY(id_argument(arguments, prefix + "id"));
  }
  Result<TextSerializer> serializer =
      TextSerializer::create(client, settings, schema, arguments.text(prefix + "record-name"));
  const Result<void> ready = serializer ? serializer->prepare() : serializer.error();
  if (ready) return serializer;
  return schema ? blame_schema_file(path, ready.error()) : ready.error();
}

// Empty if lines have no keys.
Result<std::string> form_of_keys(const Arguments& arguments) {
  const bool has_key_schema =
      std::ranges::any_of(serializer_options(kKeyPrefix),
                          [&](const Option& option) { return arguments.given(option.name); });
  if (!has_key_schema) return arguments.text("keys");
  if (!arguments.given("keys") || arguments.text("keys") == "schema") return "schema";
  return bad_input("the --key-* options need --keys schema");
}

struct Outgoing {
  Payload key;
  Payload value;
};

class LineEncoder {
 public:
  static Result<LineEncoder> create(const Client& client, const Arguments& arguments) {
    LineEncoder encoder;
    encoder.key_form_ = TRY(form_of_keys(arguments));
    encoder.values_ = TRY(serializer_for(client, arguments, RecordPart::kValue));
    if (encoder.key_form_ == "schema")
      encoder.keys_ = TRY(serializer_for(client, arguments, RecordPart::kKey));
    return encoder;
  }

  Result<Outgoing> encode(std::string_view line) const {
    if (!is_utf8(line)) return bad_input("it is not UTF-8 text");
    if (key_form_.empty()) return Outgoing{.value = TRY(serialize(*values_, line))};
    const Json pair = TRY(parse_json(line, {.max_depth = kDeepestRecord}));
    if (!pair.find("key") || !pair.find("value"))
      return bad_input(R"(with keys, a line is {"key": ..., "value": ...})");
    Result<Payload> key = encode_key(*pair.find("key"));
    if (!key) return at_place("key", key.error());
    Payload value = TRY(serialize(*values_, pair.find("value")->dump()));
    return Outgoing{std::move(*key), std::move(value)};
  }

 private:
  static constexpr int kDeepestRecord = 1024;

  static Result<Payload> serialize(const TextSerializer& serializer, std::string_view json) {
    return json == "null" ? Payload{} : serializer.serialize(json);
  }

  Result<Payload> encode_key(const Json& key) const {
    if (keys_) return serialize(*keys_, key.dump());
    if (key.is_null()) return Payload{};
    if (!key.is_string()) return bad_input(fmt::format("it is {}, not a string", key.kind_name()));
    if (key_form_ == "string") return Payload{key.as_string()};
    if (auto bytes = from_base64(key.as_string())) return Payload{std::move(bytes)};
    return bad_input("it is not base64");
  }

  std::string key_form_;
  std::optional<TextSerializer> keys_;
  std::optional<TextSerializer> values_;
};

// Accounts for every line: it is delivered, or it is reported.
class Sender {
 public:
  Result<void> open(const Arguments& arguments) {
    topic_ = arguments.text("topic");
    const KafkaProperties defaults = {
        {"enable.idempotence", "true"},
        {"partitioner", "murmur2_random"},  // A key lands where Java clients put it.
        {"message.timeout.ms", fmt::format("{:.0f}", arguments.number("timeout") * 1000)}};
    kafka_ = TRY(open_kafka(arguments, RD_KAFKA_PRODUCER, defaults, [this](rd_kafka_conf_t* conf) {
      rd_kafka_conf_set_opaque(conf, this);
      rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
    }));
    TRY(count_partitions(arguments, kafka_));
    return {};
  }

  void send(const Outgoing& message, size_t line_number) {
    rd_kafka_resp_err_t code = enqueue(message, line_number);
    for (; code == RD_KAFKA_RESP_ERR__QUEUE_FULL; code = enqueue(message, line_number))
      rd_kafka_poll(kafka_.get(), 100);
    if (code) report(line_number, kafka_error("send it", code));
    rd_kafka_poll(kafka_.get(), 0);
  }

  void report(size_t line_number, const Error& error) {
    // The text that was parsed is one line, so a parser's own line number says nothing.
    constexpr std::string_view kFirstLine = "line 1, ";
    print_error(
        error.message.starts_with(kFirstLine)
            ? fmt::format("line {}, {}", line_number, error.message.substr(kFirstLine.size()))
            : fmt::format("line {}: {}", line_number, error.message));
    ++failed_;
  }

  Result<ExitStatus> finish() {
    rd_kafka_flush(kafka_.get(), -1);
    const std::string summary =
        fmt::format("Sent {} to topic {}", count_of(delivered_, "message"), quote(topic_));
    if (failed_ > 0)
      return bad_input(fmt::format("{}; {} failed.", summary, count_of(failed_, "line")));
    print_note(summary + ".");
    return ExitStatus::kDone;
  }

 private:
  rd_kafka_resp_err_t enqueue(const Outgoing& message, size_t line_number) {
    Owned<rd_kafka_headers_t, rd_kafka_headers_destroy> headers(rd_kafka_headers_new(0));
    for (const RecordPart part : {RecordPart::kKey, RecordPart::kValue}) {
      const std::string& header = (part == RecordPart::kKey ? message.key : message.value).header;
      if (!header.empty())
        rd_kafka_header_add(headers.get(), schema_header_name(part), -1, header.data(),
                            static_cast<ssize_t>(header.size()));
    }
    const auto data = [](const Payload& part) {
      return part.bytes ? const_cast<char*>(part.bytes->data()) : nullptr;
    };
    const auto size = [](const Payload& part) { return part.bytes ? part.bytes->size() : 0; };
    const rd_kafka_resp_err_t code = rd_kafka_producev(
        kafka_.get(), RD_KAFKA_V_TOPIC(topic_.c_str()), RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY),
        RD_KAFKA_V_KEY(data(message.key), size(message.key)),
        RD_KAFKA_V_VALUE(data(message.value), size(message.value)),
        RD_KAFKA_V_HEADERS(headers.get()), RD_KAFKA_V_OPAQUE(reinterpret_cast<void*>(line_number)),
        RD_KAFKA_V_END);
    if (!code) (void)headers.release();
    return code;
  }

  static void on_delivery(rd_kafka_t*, const rd_kafka_message_t* message, void* opaque) {
    auto& sender = *static_cast<Sender*>(opaque);
    if (message->err) {
      sender.report(reinterpret_cast<size_t>(message->_private),
                    kafka_error("deliver it", message->err));
    } else {
      ++sender.delivered_;
    }
  }

  std::string topic_;
  size_t delivered_ = 0;
  size_t failed_ = 0;
  KafkaHandle kafka_;
};

Result<ExitStatus> produce(const Arguments& arguments) {
  const Client client = TRY(connect(arguments));
  Sender sender;
  TRY(sender.open(arguments));
  // The schemas are fetched here, so from now on an error is the fault of its line.
  const LineEncoder encoder = TRY(LineEncoder::create(client, arguments));

  std::ios::sync_with_stdio(false);
  std::string line;
  size_t number = 1;
  for (; std::getline(std::cin, line); ++number) {
    const std::string_view text = trim(without_byte_order_mark(line));
    if (text.empty()) continue;
    if (const Result<Outgoing> message = encoder.encode(text)) {
      sender.send(*message, number);
    } else {
      sender.report(number, message.error());
    }
  }
  if (std::cin.bad()) sender.report(number, bad_input("cannot read standard input"));
  return sender.finish();
}

}  // namespace

Command produce_command() {
  const Options choices = {
      {.name = "no-register",
       .help = "Require that the subject has the file's schema already",
       .kind = Kind::kFlag},
      {.name = "normalize", .help = "Register or look up its normal form", .kind = Kind::kFlag},
      {.name = "guid-header",
       .help = "Name the schema in a record header, and leave the payload bare",
       .kind = Kind::kFlag},
      keys_option()};
  return {
      .name = "produce",
      .summary = "Send JSON Lines from standard input to a Kafka topic",
      .description =
          "The schema is that of --schema, which is registered, or of --id, or else the subject's "
          "latest. A null value is a tombstone. A bad line is reported with its number, the others "
          "are sent, and the exit status is 2.",
      .examples = {{"With the latest schema of orders-value",
                    "cadastre produce orders -b kafka:9092 < orders.jsonl"},
                   {"With keys and a new schema",
                    R"(echo '{"key": "a", "value": {"id": 1}}' | )"
                    "cadastre produce orders -b kafka:9092 --keys string --schema order.avsc"}},
      .positionals = {topic_option()},
      .options = kafka_options() + serializer_options("") + choices +
                 serializer_options(kKeyPrefix) + connection_options(),
      .run = produce};
}

}  // namespace cadastre::cli
