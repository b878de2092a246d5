#pragma once

#include "schema/avro/model.h"
#include "schema/finding.h"

namespace cadastre::avro {

// `new_source` is the text that the new one of the two was parsed from. A difference within a named
// type is reported once, at the first place that uses the type.
Result<Findings> compare(const Document& reader, const Document& writer,
                         std::string_view new_source, const CompareOptions& options);

}  // namespace cadastre::avro
