#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema/format.h"

// What holds for the schemas of every format.
namespace cadastre::fuzz {

// `text` as the one dependency, named "base"; none if it does not parse.
std::vector<Dependency> dependencies_from(const Format& format, std::string_view text);

// Checks parsing, printing, normalizing and tagging. Null unless `text` is fit to be a new schema.
SchemaPtr checked_schema(const Format& format, std::string_view text,
                         std::span<const Dependency> dependencies);

// The breaking findings, with examples. An error if the comparison ran out of time.
Result<Findings> checked_comparison(const Schema& reader, const Schema& writer);

// Checks that the record in `bytes`, if they hold one, survives encoding and decoding.
void check_decoding(const Schema& schema, std::string_view bytes, const MessagePath& path);

// `bytes` with the bits of `mask` flipped, and longer if `mask` is. This way the seeds of binary
// formats can be text.
std::string damaged(std::string bytes, std::string_view mask);

}  // namespace cadastre::fuzz
