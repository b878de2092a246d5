#pragma once

#include <string>

#include "cadastre/client.h"
#include "cli/command.h"

namespace cadastre::cli {

// The ways in which a command is told of a schema. A `prefix` such as "key-" goes before each
// option's name.

Option schema_type_option(const std::string& prefix = {});
// What --type says, or else the ending of `path`.
Result<SchemaType> schema_type_argument(const Arguments& arguments, const std::string& path,
                                        const std::string& prefix = {});

// --schema FILE, --type, --references, --metadata and --ruleset.
Options schema_file_options(const std::string& prefix = {});
// Reads `path`, with what the other options add.
Result<SchemaDefinition> read_schema_file(const Arguments& arguments, const std::string& path,
                                          const std::string& prefix = {});
// Names the file in an error that is about its content; leaves any other as it is.
Error blame_schema_file(const std::string& path, Error error);

Option subject_option(bool required);
// --subject, as a command that decodes takes it.
Option reader_subject_option();
Option record_name_option(const std::string& prefix = {});
// --version, which defaults to the latest.
Option version_option();
// A version number, or kLatestVersion for "latest" in any case.
Result<int> version_argument(const Arguments& arguments, const std::string& name);
Result<int32_t> id_argument(const Arguments& arguments, const std::string& name);

// Avro and JSON Schema indented; Protobuf as it is. It does not end in a line feed.
std::string readable_text(SchemaType type, const std::string& text);

}  // namespace cadastre::cli
