#include "serde/sources.h"
#include "base/errors.h"

namespace cadastre::serde {

Result<Source> find_source(const Client& client, const DeserializerSettings& settings,
                           std::string_view marker) {
  const RegisteredSchemaPtr registered = TRY(fetch_by_marker(client, marker, settings.subject));
  Source source{registered};
  source.schema = TRY(load_registered(client, *registered, settings.subject));
  if (settings.avro_reader_schema && registered->type == SchemaType::kAvro) {
    Result<SchemaPtr> reader = load_schema(client, *settings.avro_reader_schema, settings.subject);
    if (!reader) return at_place("The reader schema", reader.error());
    source.avro_reader = *reader;
  }
  return source;
}

}  // namespace cadastre::serde
