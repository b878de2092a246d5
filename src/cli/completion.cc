// The shell scripts only pass the words typed so far to `cadastre __complete`, so that all three
// complete alike and none goes stale when the program is upgraded.
#include <span>

#include "cli/commands.h"
#include "cli/route.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

constexpr std::string_view kBashScript = R"sh(_cadastre() {
  local candidates
  mapfile -t candidates < <("${COMP_WORDS[0]}" __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")
  COMPREPLY=("${candidates[@]%%$'\t'*}")
}
complete -o default -F _cadastre cadastre
)sh";

constexpr std::string_view kZshScript = R"sh(#compdef cadastre
_cadastre() {
  local -a candidates
  candidates=(${(f)"$("${words[1]}" __complete -- "${(@)words[2,CURRENT]}")"})
  candidates=("${(@)candidates/$'\t'/:}")
  if (( ${#candidates} )); then _describe cadastre candidates; else _files; fi
}
if [[ ${funcstack[1]} == _cadastre ]]; then _cadastre "$@"; else compdef _cadastre cadastre; fi
)sh";

constexpr std::string_view kFishScript = R"sh(function __cadastre_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] __complete -- $words[2..] "$current" | string match -r '.+'
    or __fish_complete_path "$current"
end
complete -c cadastre -f -a '(__cadastre_complete)'
)sh";

Result<ExitStatus> print_script(const Arguments& arguments) {
  const std::string& shell = arguments.text("shell");
  print(shell == "bash" ? kBashScript : shell == "zsh" ? kZshScript : kFishScript);
  return ExitStatus::kDone;
}

// A line for each way to finish the last word: the word, a tab, its meaning. With no lines the
// shell offers file names.
Result<ExitStatus> print_candidates(const Arguments& arguments) {
  std::vector<std::string> words = arguments.list("words");
  const std::string current = words.back() == "=" ? "" : words.back();
  words.pop_back();
  std::erase(words, "=");  // Bash makes three words of --name=value.
  const Result<Route> route = find_route(root_command(), words);
  if (!route) return ExitStatus::kDone;
  const Command& command = *route->command;

  const auto offer = [&](const std::string& word, const std::string& meaning) {
    if (word.starts_with(current)) print_line(word + "\t" + meaning);
  };
  const auto offer_choices = [&](const Option& option, const std::string& prefix) {
    for (const std::string& choice : option.choices) offer(prefix + choice, option.help);
  };
  const Option* pending = words.empty() ? nullptr : find_option(command, words.back());
  if (pending && pending->kind != Option::Kind::kFlag) {
    offer_choices(*pending, "");
  } else if (current.starts_with('-')) {
    for (const Option& option : command.options) {
      offer("--" + option.name, option.help);
      if (current.find('=') != std::string::npos) offer_choices(option, "--" + option.name + "=");
    }
    offer("--help", "Show help");
  } else {
    for (const Command& subcommand : command.subcommands)
      if (!subcommand.hidden) offer(subcommand.name, subcommand.summary);
    for (const Option& option : command.positionals) offer_choices(option, "");
  }
  return ExitStatus::kDone;
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .summary = "Print a script that completes commands in a shell",
          .examples = {{"In ~/.bashrc", "source <(cadastre completion bash)"},
                       {"In ~/.zshrc, after compinit", "source <(cadastre completion zsh)"},
                       {"In config.fish", "cadastre completion fish | source"}},
          .positionals = {{.name = "shell",
                           .value_name = "SHELL",
                           .help = "The shell",
                           .choices = {"bash", "zsh", "fish"},
                           .required = true}},
          .run = print_script};
}

Command complete_command() {
  return {
      .name = "__complete",
      .summary = "List the ways to finish a command line",
      .positionals = {{.name = "words", .value_name = "WORD", .required = true, .repeated = true}},
      .run = print_candidates,
      .hidden = true};
}

}  // namespace cadastre::cli
