#include "base/text.h"

#include "base/digest.h"
#include "base/json.h"
#include "client/shapes.h"
#include "fuzz.h"
#include "project/manifest.h"
#include "store/kafka/layout.h"

namespace cadastre::fuzz {
namespace {

void check_json(std::string_view text, const JsonSyntax& syntax) {
  Result<Json> json = parse_json(text, syntax);
  if (!json) return require(is_utf8(json.error().message), "a message is UTF-8");
  const std::string dumped = json->dump();
  const Json again = required(parse_json(dumped), "dumped JSON parses");
  require_same(again.dump(), dumped, "dumped JSON is stable");
  require(JsonPositions(text).of(*json).line > 0, "a parsed value has a place");
  if (json->is_number() && json->to_integer())
    require(json->as_double() == static_cast<double>(*json->to_integer()), "numbers agree");
  json->sort_keys();
  require(*json == again, "the order of members does not count");
}

void check_encodings(std::string_view text) {
  require(from_base64(to_base64(text)) == text, "base64 decodes");
  require(from_hex(to_hex(text)) == text, "hex decodes");
  if (const auto bytes = from_base64(text))
    require(bytes->size() <= text.size() * 3 / 4, "base64 gives three bytes for four");
  if (const auto bytes = from_hex(text)) require_same(to_hex(*bytes), to_lower(text), "hex");
  if (const auto uuid = from_uuid(text)) require(from_uuid(to_uuid(*uuid)) == uuid, "a UUID");
  require(position_at(text, text.size()).line > 0, "the end of a text has a place");

  const Json unquoted = required(parse_json(quote(text)), "quoted text parses");
  if (!is_utf8(text)) return;
  require_same(unquoted.as_string(), text, "quoting loses nothing");
  const std::string_view half = utf8_prefix(text, text.size() / 2);
  require(is_utf8(half) && !Utf16Less()(text, half), "a prefix is whole, and sorts first");
}

template <typename... Shapes>
void read_as_answers(const Json& json) {
  const auto read = [&](auto shape) { (void)client::read(json, shape); };
  (read(Shapes()), ...);
}

void check_manifest(std::string_view text, std::string_view path) {
  const Result<project::Manifest> manifest = project::parse_manifest(text);
  if (!manifest) return require(manifest.error().position.line > 0, "an error names the line");
  if (manifest->type_of(path)) (void)manifest->subject_of(path);
  (void)manifest->level_of(path);
}

void check_kafka_location(std::string_view text) {
  const auto layout = store::kafka::Layout::parse("kafka://" + std::string(text));
  if (!layout) return;
  for (const std::string_view log : {kDefaultLog, kSystemLog, std::string_view("other")})
    require(layout->log_of(layout->topic_of(log)) == log, "a topic names its log");
}

}  // namespace

// A text for each of the small parsers, and a path to look up if the text is a manifest.
void fuzz_text(const Input& input) {
  const std::string_view text = input[0];
  check_json(text, {});
  check_json(text, {.comments = true, .trailing_text = true});
  check_encodings(text);
  check_manifest(text, input[1]);
  check_kafka_location(text);
  if (const Result<Json> json = parse_json(text))
    read_as_answers<RegisteredSchema, Client::Holder, Client::Verdict, Client::Config,
                    Client::Association, client::ModeAnswer>(*json);
}

}  // namespace cadastre::fuzz
