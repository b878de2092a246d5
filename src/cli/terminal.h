#pragma once

#include <string>
#include <string_view>

#include "cadastre/result.h"

namespace cadastre::cli {

enum class Style { kBold = 1, kDim = 2, kRed = 31, kGreen = 32, kYellow = 33, kCyan = 36 };

// `text` in `style` if standard output is a terminal and NO_COLOR is not set; else as it is.
std::string styled(Style style, std::string_view text);

// A user's text with whatever a terminal would act on spelled as \uXXXX: control characters and
// changes of writing direction. JSON stays JSON, with the same meaning.
std::string harmless(std::string_view text);
// The same, but line feeds and tabs stay.
std::string harmless_lines(std::string_view text);

// To standard output, as it is. A failed write shows in flush_output().
void print(std::string_view text);
void print_line(std::string_view text);
Result<void> flush_output();

// One harmless line on standard error.
void print_note(std::string_view text);
// "cadastre: MESSAGE" on standard error.
void print_error(std::string_view message);

// Asks the user to type `answer` before `action` ("delete subject X for good"). Without a terminal
// to ask on, it refuses and names --force.
Result<void> confirm(std::string_view action, std::string_view answer);

}  // namespace cadastre::cli
