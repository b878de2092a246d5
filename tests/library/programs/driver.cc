// Lets the Python tests call the library: driver COMMAND URL [NAME=VALUE]...
// A payload is two fields on standard input or output, its bytes and its header; a field is its
// length, a line break and the content.

#include <cadastre/text_serde.h>

#include <iostream>
#include <map>

#include "relays.h"

namespace {

using namespace cadastre;
using Options = std::map<std::string, std::string>;

std::string read_field() {
  size_t size = 0;
  std::cin >> size;
  std::string field(size, '\0');
  std::cin.ignore().read(field.data(), static_cast<std::streamsize>(size));
  return field;
}

void write_field(const std::string& field) { std::cout << field.size() << '\n' << field; }

bool more_input() { return std::cin.peek() != EOF; }

void relay(const Client& client, Options& options) {
  const std::map<std::string, SchemaChoice> choices = {{"", SchemaChoice::kRegister},
                                                       {"lookup", SchemaChoice::kLookup},
                                                       {"latest", SchemaChoice::kLatest}};
  const SerializerSettings settings{
      .topic = options["topic"],
      .choice = choices.at(options["choice"]),
      .framing = options["framing"] == "header" ? Framing::kGuidHeader : Framing::kIdPrefix,
      .normalize = options["normalize"] == "True"};
  const Relay pass_on = options["kind"] == "avro" ? avro_relay(client, settings, options["schema"])
                        : options["kind"] == "dynamic" ? dynamic_relay(client, settings)
                                                       : generated_relay(client, settings);
  while (more_input()) {
    const Payload written = pass_on({read_field(), read_field()});
    write_field(written.bytes.value());
    write_field(written.header);
  }
}

// Takes pairs of a reader's schema and a message, and gives JSON or "!" and the error.
void resolve(const Client& client) {
  while (more_input()) {
    const TextDeserializer deserializer(
        client, {.avro_reader_schema = SchemaDefinition{.text = read_field()}});
    const Result<TextRecord> record = deserializer.deserialize(Payload{read_field()});
    write_field(record ? record->json.value() : "!" + record.error().message);
  }
}

// One subject's life through every typed call, with a line for each answer.
void manage(const Client& client, const std::string& subject) {
  const SchemaDefinition narrow{.text = R"("int")", .metadata = R"({"properties":{"a":"b"}})"};
  const SchemaDefinition wide{.text = R"("long")"};
  std::ostream& out = std::cout << std::boolalpha;
  const RegisteredSchemaPtr first = must(client.register_schema(subject, narrow));
  out << "by id " << must(client.schema_by_id(first->id, subject))->metadata << '\n';
  out << "by guid " << must(client.schema_by_guid(first->guid))->text << '\n';
  out << "fits " << must(client.check_compatibility(subject, wide)).compatible << '\n';
  must(client.update_config(subject, {.compatibility = "FULL"}));
  out << "level " << must(client.config(subject)).compatibility.value() << '\n';
  out << "fits " << must(client.check_compatibility(subject, wide, 1)).compatible << '\n';
  must(client.delete_config(subject));
  must(client.set_mode(subject, "READONLY"));
  out << "mode " << must(client.mode(subject)) << '\n';
  must(client.delete_mode(subject));
  must(client.register_schema(subject, wide));
  out << "lookup " << must(client.lookup_schema(subject, narrow))->version << '\n';
  out << "latest " << must(client.schema_by_version(subject, kLatestVersion))->text << '\n';
  out << "schemas " << must(client.schemas(subject)).size() << '\n';
  out << "referrers " << must(client.referenced_by(subject, 1)).size() << '\n';
  out << "associations " << must(client.associations("topic", "value")).size() << '\n';
  out << "subject " << must(client.subjects()).at(0) << '\n';
  out << "deleted " << must(client.delete_version(subject, kLatestVersion)) << '\n';
  out << "versions " << must(client.versions(subject, Client::Deleted::kInclude)).size() << '\n';
  must(client.delete_subject(subject));
  out << "erased " << must(client.delete_subject(subject, Client::Deletion::kPermanent)).size();
  const std::string context = must(client.contexts()).back();
  must(client.delete_context(context));
  out << "\ncontext " << context << " of " << must(client.contexts()).size() + 1 << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  Options options;
  for (size_t i = 3; i < words.size(); ++i) {
    const size_t equals = words[i].find('=');
    options[words[i].substr(0, equals)] = words[i].substr(equals + 1);
  }
  const Client client = must(Client::create({.urls = {words.at(2)},
                                             .ca_file = options["ca"],
                                             .certificate_file = options["certificate"],
                                             .key_file = options["key"],
                                             .retries = 0}));
  if (words[1] == "relay") relay(client, options);
  if (words[1] == "resolve") resolve(client);
  if (words[1] == "manage") manage(client, options["subject"]);
  if (words[1] == "get") std::cout << must(client.request(Client::Method::kGet, options["path"]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
