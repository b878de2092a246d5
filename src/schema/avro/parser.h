#pragma once

#include <memory>
#include <span>

#include "schema/avro/model.h"
#include "schema/format.h"

namespace cadastre::avro {

// Every named type of `dependencies` is visible; they must outlive the result.
Result<std::unique_ptr<Document>> parse_document(std::string_view text,
                                                 std::span<const Document* const> dependencies,
                                                 const ParseOptions& options);

Result<Survey> survey_document(std::string_view text);

Error nested_too_deep(Position position, int limit);

}  // namespace cadastre::avro
