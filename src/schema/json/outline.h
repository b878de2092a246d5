#pragma once

#include <span>
#include <string>
#include <vector>

#include "schema/json/document.h"
#include "schema/schema.h"

namespace cadastre::json_schema {

// The root's `title`; empty if it has none.
std::string title_of(const Document& document);

// These four do the work of the Schema methods with the same names.
std::vector<std::string> top_level_fields(const Document& document);
std::vector<OutlineEntry> outline(const Document& document);
std::vector<TaggedEntity> tags(const Document& document);
Result<std::string> text_with_tags(const Document& document, std::span<const TaggedEntity> add,
                                   std::span<const TaggedEntity> remove);

}  // namespace cadastre::json_schema
