#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

// One line of roff that shows `text` as it is.
std::string literal(std::string_view text) {
  std::string line = "\\&";
  for (const char c : text) {
    if (c == '\n')
      line += "\n.br\n\\&";
    else if (c == '\\' || c == '-' || c == '\'' || c == '`')
      line += fmt::format("\\[char{}]", static_cast<int>(c));
    else
      line += c;
  }
  return line + "\n";
}

std::string entry(std::string_view term, std::string_view meaning) {
  return ".TP\n" + literal(term) + literal(meaning);
}

std::string sections_of(const Command& command, const std::string& path) {
  std::string page = ".SS " + literal(path) + literal(command.summary + ".");
  if (!command.description.empty()) page += literal(command.description);
  if (command.run) page += ".PP\n" + literal(usage_of(command, path));
  for (const Option& option : command.positionals)
    page += entry(option.value_name, explanation_of(option));
  for (const Option& option : command.options)
    page += entry(spelling_of(option), explanation_of(option));
  for (const Example& example : command.examples)
    page += entry(example.purpose + ":", example.command_line);
  for (const Command& subcommand : command.subcommands)
    if (!subcommand.hidden) page += sections_of(subcommand, path + " " + subcommand.name);
  return page;
}

Result<ExitStatus> print_manual(const Arguments&) {
  const Command& root = root_command();
  print(fmt::format(
      ".TH CADASTRE 1\n.ad l\n.SH NAME\ncadastre \\- {}\n.SH SYNOPSIS\n{}.SH COMMANDS\n{}",
      root.summary, literal(usage_of(root, root.name)), sections_of(root, root.name)));
  return ExitStatus::kDone;
}

}  // namespace

Command manual_command() {
  return {.name = "manual", .summary = "Print the man page", .run = print_manual, .hidden = true};
}

}  // namespace cadastre::cli
