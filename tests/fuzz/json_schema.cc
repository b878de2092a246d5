#include "fuzz.h"
#include "schema_properties.h"

namespace cadastre::fuzz {

// The writer's schema, the reader's, a record, and a schema that both may refer to.
void fuzz_json_schema(const Input& input) {
  const auto dependencies = dependencies_from(json_format(), input[3]);
  const SchemaPtr writer = checked_schema(json_format(), input[0], dependencies);
  if (!writer) return;
  check_decoding(*writer, input[2], {});
  const Result<SchemaPtr> reader = json_format().parse(input[1], dependencies, {});
  if (!reader) return;
  const Result<Findings> findings = checked_comparison(**reader, *writer);
  if (!findings) return;
  for (const Finding& finding : *findings) {
    if (!finding.example) continue;
    required(writer->decode(finding.example->bytes, {}), "an example fits the writer");
    require(!(*reader)->decode(finding.example->bytes, {}), "an example breaks the reader",
            finding.example->json);
  }
}

}  // namespace cadastre::fuzz
