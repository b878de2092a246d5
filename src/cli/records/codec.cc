#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "base/try.h"
#include "cadastre/text_serde.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/files.h"
#include "cli/output.h"
#include "cli/schema_input.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

Option encoding_option() {
  return {.name = "encoding",
          .value_name = "ENCODING",
          .help = "How the message's bytes are written",
          .default_value = "raw",
          .choices = {"raw", "hex", "base64"}};
}

Result<SerializerSettings> choose_schema(const Client& client, const Arguments& arguments) {
  SerializerSettings settings{.subject = arguments.text("subject"),
                              .choice = SchemaChoice::kFixedId};
  if (arguments.given("id")) {
    if (arguments.given("version")) return bad_input("give --id or --version, not both");
    settings.schema_id = TRY(id_argument(arguments, "id"));
    return settings;
  }
  if (settings.subject.empty()) return bad_input("name a schema with --id or --subject");
  const int version = TRY(version_argument(arguments, "version"));
  const RegisteredSchemaPtr schema = TRY(client.schema_by_version(settings.subject, version));
  settings.schema_id = schema->id;
  if (!schema->subject.empty()) settings.subject = schema->subject;
  return settings;
}

Result<ExitStatus> encode(const Arguments& arguments) {
  const std::string& encoding = arguments.text("encoding");
  if (encoding == "raw" && isatty(STDOUT_FILENO))
    return bad_input(
        "a message is binary, and standard output is a terminal. Redirect it, or add --encoding "
        "hex.");
  const Client client = TRY(connect(arguments));
  const SerializerSettings settings = TRY(choose_schema(client, arguments));
  const TextSerializer serializer =
      TRY(TextSerializer::create(client, settings, std::nullopt, arguments.text("record-name")));
  TRY(serializer.prepare());
  const std::string record = TRY(read_text("-"));
  const std::string bytes = *TRY(serializer.serialize(record)).bytes;
  if (encoding == "raw") {
    print(bytes);
  } else {
    print_line(encoding == "hex" ? to_hex(bytes) : to_base64(bytes));
  }
  return ExitStatus::kDone;
}

Result<std::string> read_message(const std::string& encoding) {
  if (encoding == "raw") return read_bytes("-");
  std::string text = TRY(read_text("-"));
  std::erase_if(text, [](unsigned char c) { return std::isspace(c); });
  if (auto bytes = encoding == "hex" ? from_hex(text) : from_base64(text)) return std::move(*bytes);
  return bad_input("standard input is not " + encoding);
}

Result<ExitStatus> decode(const Arguments& arguments) {
  const TextDeserializer deserializer(TRY(connect(arguments)), {arguments.text("subject")});
  const std::string bytes = TRY(read_message(arguments.text("encoding")));
  print_line(on_one_line(*TRY(deserializer.deserialize({bytes})).json));
  return ExitStatus::kDone;
}

}  // namespace

Command encode_command() {
  return {.name = "encode",
          .summary = "Turn one JSON record on standard input into a framed message",
          .description = "Avro takes its standard JSON encoding, and Protobuf its JSON mapping.",
          .examples = {{"With a subject's latest schema",
                        "cadastre encode --subject orders-value < order.json > order.bin"},
                       {"To look at the bytes",
                        R"(echo '{"id": 1}' | cadastre encode --id 7 --encoding hex)"}},
          .options = Options{{.name = "id", .value_name = "ID", .help = "The schema's id"},
                             subject_option(false),
                             version_option(),
                             record_name_option(),
                             encoding_option()} +
                     connection_options(),
          .run = encode};
}

Command decode_command() {
  return {.name = "decode",
          .summary = "Turn one framed message on standard input into JSON",
          .description = "The message names its schema, which is fetched from the registry.",
          .examples = {{"From a file", "cadastre decode < order.bin"},
                       {"From a log line", "echo 000000000702 | cadastre decode --encoding hex"}},
          .options = Options{encoding_option(), reader_subject_option()} + connection_options(),
          .run = decode};
}

}  // namespace cadastre::cli
