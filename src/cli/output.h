#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "cli/command.h"

namespace cadastre::cli {

// --output human|json. The functions below print in that form, harmless to a terminal.
Options output_options();
bool wants_json(const Arguments& arguments);

void print_json(const Json& value);

// Each gives kDone, so that a command can end with it.

// In JSON, an array of objects whose keys are the columns.
ExitStatus print_table(const Arguments& arguments, const std::vector<std::string>& columns,
                       const std::vector<Json::Array>& rows);
ExitStatus print_column(const Arguments& arguments, const std::string& column,
                        const Json::Array& values);
// For people, a line for each member.
ExitStatus print_object(const Arguments& arguments, const Json& object);
// What a command did: a sentence for people, `facts` for programs.
ExitStatus print_outcome(const Arguments& arguments, std::string_view sentence, Json::Object facts);

// "1 subject", "2 subjects".
std::string count_of(size_t count, std::string_view noun);

// A record's JSON text on one harmless line, with the same meaning.
std::string on_one_line(std::string json);

}  // namespace cadastre::cli
