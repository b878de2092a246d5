#include "cli/check/report.h"

#include <fmt/core.h>

#include "base/text.h"
#include "cli/json_view.h"
#include "cli/output.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

constexpr size_t kLongestSourceLine = 160;
constexpr size_t kLongestExample = 2000;

struct Diagnostic {
  int64_t line = 0;
  std::string rule;
  std::string message;
  std::vector<std::pair<std::string_view, std::string>> notes;
};

std::string shortened(std::string_view text, size_t bytes) {
  return std::string(utf8_prefix(text, bytes)) + (text.size() > bytes ? " ..." : "");
}

Diagnostic diagnostic_of(const Json& finding, const std::string& against) {
  Diagnostic diagnostic{integer_at(finding, "line"), text_at(finding, "rule"),
                        text_at(finding, "message")};
  auto& notes = diagnostic.notes;
  if (!against.empty()) notes.emplace_back("old schema", against);
  if (const Json* example = finding.find("example")) {
    const bool backward = text_at(finding, "direction") == "backward";
    notes.emplace_back(backward ? "old data" : "new data",
                       shortened(value_at(*example, "json").dump(), kLongestExample));
    notes.emplace_back(backward ? "new reader" : "old reader",
                       shortened(text_at(*example, "outcome"), kLongestExample));
  } else {
    notes.emplace_back("no example", text_at(finding, "whyNoExample"));
  }
  notes.emplace_back("fix", text_at(finding, "fix"));
  return diagnostic;
}

void print_for_people(const Judged& judged, const std::vector<std::string_view>& lines,
                      const Diagnostic& diagnostic) {
  const int64_t line = diagnostic.line;
  const std::string place = line > 0 ? fmt::format("{}:{}:", judged.file, line) : judged.file + ":";
  print_line(fmt::format("{} {} {}{}", styled(Style::kBold, harmless(place)),
                         styled(Style::kRed, "error:"), harmless(diagnostic.message),
                         diagnostic.rule.empty() ? "" : " [" + harmless(diagnostic.rule) + "]"));
  if (line > 0 && static_cast<size_t>(line) <= lines.size())
    print_line(styled(Style::kDim, fmt::format("{:>12} | ", line)) +
               harmless_lines(shortened(trim(lines[line - 1]), kLongestSourceLine)));
  for (const auto& [label, text] : diagnostic.notes)
    print_line(styled(Style::kCyan, fmt::format("{:>12}: ", label)) + harmless(text));
  print_line("");
}

// `reserved` are the characters that would end this part of a workflow command.
std::string for_github(std::string_view text, std::string_view reserved) {
  std::string escaped;
  for (const char c : harmless(text))
    escaped +=
        reserved.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", c);
  return escaped;
}

void print_annotation(const Judged& judged, const Diagnostic& diagnostic) {
  std::string command = "::error file=" + for_github(judged.file, "%:,");
  if (diagnostic.line > 0) command += fmt::format(",line={}", diagnostic.line);
  if (!diagnostic.rule.empty()) command += ",title=" + for_github(diagnostic.rule, "%:,");
  command += "::" + for_github(diagnostic.message, "%");
  for (const auto& [label, text] : diagnostic.notes)
    command += fmt::format("%0A{}: {}", label, for_github(text, "%"));
  print_line(command);
}

void print_diagnostics(const Arguments& arguments, const Judged& judged,
                       const std::vector<Diagnostic>& diagnostics) {
  const std::vector<std::string_view> lines = split(judged.text, '\n');
  for (const Diagnostic& diagnostic : diagnostics)
    arguments.text("output") == "github" ? print_annotation(judged, diagnostic)
                                         : print_for_people(judged, lines, diagnostic);
}

}  // namespace

Options report_options() {
  Options options = output_options();
  options.front().choices.emplace_back("github");
  return options;
}

void print_findings(const Arguments& arguments, const Judged& judged, const Json& report) {
  std::vector<Diagnostic> diagnostics;
  for (const Json& finding : elements(value_at(report, "findings")))
    diagnostics.push_back(diagnostic_of(finding, judged.against));
  print_diagnostics(arguments, judged, diagnostics);
}

void print_refusal(const Arguments& arguments, const Judged& judged, int64_t line,
                   std::string_view message) {
  print_diagnostics(arguments, judged, {{.line = line, .message = std::string(message)}});
}

std::string version_that_failed(const Json& report, std::string_view subject) {
  if (!report.find("version")) return {};
  return fmt::format("version {} of {}", integer_at(report, "version"), subject);
}

void print_verdict(bool compatible, std::string_view rest) {
  print_line(
      (compatible ? styled(Style::kGreen, "Compatible") : styled(Style::kRed, "Incompatible")) +
      harmless(rest));
}

}  // namespace cadastre::cli
