#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "cli/command.h"

// Views of the reports that schema/report.h makes, whether here or on a server.
namespace cadastre::cli {

// --output human|json|github.
Options report_options();

// What a report is about.
struct Judged {
  std::string file;
  std::string_view text;
  // What it was compared with: a file, or "version 3 of orders-value".
  std::string against;
};

// Each prints for people or as GitHub annotations, as --output says.
void print_findings(const Arguments& arguments, const Judged& judged, const Json& report);
// For a refusal that is no finding. `line` may be 0.
void print_refusal(const Arguments& arguments, const Judged& judged, int64_t line,
                   std::string_view message);

// "version 3 of orders-value", for a server's report.
std::string version_that_failed(const Json& report, std::string_view subject);

// "Compatible" or "Incompatible", and then `rest`.
void print_verdict(bool compatible, std::string_view rest);

}  // namespace cadastre::cli
