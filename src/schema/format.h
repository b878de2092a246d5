#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cadastre/result.h"
#include "schema/schema.h"

namespace cadastre {

// A schema that another refers to, directly or through others.
struct Dependency {
  std::string name;
  // Where it comes from: two dependencies with the same subject and version are the same.
  std::string subject;
  int version = 0;
  SchemaPtr schema;
};

// What parses at one level parses at the levels before it, to the same schema.
enum class Strictness {
  kStored,  // Whatever a registry could hold: stored and imported schemas.
  kValid,   // Lookups, and registration with `validateNewSchemas` off.
  kNew,     // New schemas: also Avro's names and defaults, Protobuf's repeated numbers and names.
};

struct ParseOptions {
  Strictness strictness = Strictness::kNew;
  // The further checks of the `validateFields` setting.
  bool validate_fields = false;
  int max_depth = 256;
};

// What a text offers to other schemas and needs from them, in names that can be matched: Avro full
// names, Protobuf import paths, JSON Schema URIs.
struct Survey {
  struct Need {
    std::string name;  // Usable as the reference's name.
    int line = 0;
  };
  std::vector<std::string> provides;
  std::vector<Need> needs;  // Built-in imports and meta-schemas are not needs.
};

// A schema language. Stateless, and safe to use from any thread.
class Format {
 public:
  virtual ~Format() = default;

  // `dependencies` are of this format, each after those that it needs, with distinct names; the
  // result keeps them alive. A failure is kInvalidSchema, with line, column and cause.
  virtual Result<SchemaPtr> parse(std::string_view text, std::span<const Dependency> dependencies,
                                  const ParseOptions& options) const = 0;

  // Needs no dependencies, so it can tell which to load.
  virtual Result<Survey> survey(std::string_view text) const = 0;
};

// Each is defined by its own folder under schema/.
const Format& avro_format();
const Format& json_format();
const Format& protobuf_format();

inline const Format& format_of(SchemaType type) {
  if (type == SchemaType::kAvro) return avro_format();
  return type == SchemaType::kJson ? json_format() : protobuf_format();
}

}  // namespace cadastre
