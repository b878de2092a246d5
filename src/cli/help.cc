#include "cli/help.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

constexpr size_t kWidth = 100;

using Entries = std::vector<std::pair<std::string, std::string>>;

// The first line is taken to start at column `indent` already.
std::string wrapped(std::string_view text, size_t indent) {
  std::string out;
  size_t column = indent;
  for (const std::string_view word : split(text, ' ')) {
    if (column > indent && column + 1 + word.size() > kWidth) {
      out += '\n' + std::string(indent, ' ');
      column = indent;
    } else if (column > indent) {
      out += ' ';
      ++column;
    }
    out += word;
    column += word.size();
  }
  return out;
}

std::string heading(std::string_view title) { return "\n" + styled(Style::kBold, title) + "\n"; }

std::string section(std::string_view title, const Entries& entries) {
  if (entries.empty()) return {};
  size_t width = 0;
  for (const auto& [term, meaning] : entries) width = std::max(width, term.size());
  std::string out = heading(title);
  for (const auto& [term, meaning] : entries)
    out += fmt::format("  {:{}}  {}\n", term, width, wrapped(meaning, width + 4));
  return out;
}

}  // namespace

std::string spelling_of(const Option& option) {
  std::string spelling = "--" + option.name;
  if (option.letter != 0) spelling = fmt::format("-{}, {}", option.letter, spelling);
  if (option.kind == Option::Kind::kFlag) return spelling;
  return spelling + " " + (option.value_name.empty() ? "VALUE" : option.value_name);
}

std::string explanation_of(const Option& option) {
  std::string text = option.help;
  if (!option.choices.empty()) text += fmt::format(": {}", fmt::join(option.choices, ", "));
  if (!option.alias.empty()) text += " (also --" + option.alias + ")";
  if (option.repeated) text += " (repeatable)";
  if (!option.default_value.empty()) text += " (default " + option.default_value + ")";
  if (!option.environment.empty()) text += " [$" + option.environment + "]";
  return text;
}

std::string usage_of(const Command& command, std::string_view path) {
  std::string usage(path);
  if (!command.run) return usage + " COMMAND";
  for (const Option& option : command.positionals) {
    const std::string name = option.value_name + (option.repeated ? "..." : "");
    usage += option.required ? " " + name : " [" + name + "]";
  }
  for (const Option& option : command.options)
    if (option.required) usage += " --" + option.name + " " + option.value_name;
  return command.options.empty() ? usage : usage + " [OPTIONS]";
}

std::string help_of(const Command& command, std::string_view path) {
  std::string help = command.summary + ".\n";
  if (!command.description.empty()) help += "\n";
  for (const std::string_view line : split(command.description, '\n'))
    if (!command.description.empty()) help += wrapped(line, 0) + "\n";
  help += heading("Usage:") + "  " + usage_of(command, path) + "\n";

  Entries commands, positionals, options;
  for (const Command& subcommand : command.subcommands)
    if (!subcommand.hidden) commands.emplace_back(subcommand.name, subcommand.summary);
  for (const Option& option : command.positionals)
    positionals.emplace_back(option.value_name, explanation_of(option));
  for (const Option& option : command.options)
    options.emplace_back(spelling_of(option), explanation_of(option));
  options.emplace_back("-h, --help", "Show this help");
  help += section("Commands:", commands) + section("Arguments:", positionals) +
          section("Options:", options);

  if (!command.examples.empty()) help += heading("Examples:");
  for (const Example& example : command.examples)
    help += fmt::format("  {}\n  {}\n", styled(Style::kDim, "# " + example.purpose),
                        example.command_line);
  return help;
}

}  // namespace cadastre::cli
