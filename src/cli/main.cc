#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "base/try.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/parse.h"
#include "cli/route.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

bool asks_for_help(const std::vector<std::string>& words) {
  return std::any_of(words.begin(), std::ranges::find(words, "--"),
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

Result<ExitStatus> dispatch(const std::vector<std::string>& words) {
  if (words.size() == 1 && (words[0] == "--version" || words[0] == "version")) {
    print_line("cadastre " CADASTRE_VERSION);
    return ExitStatus::kDone;
  }
  const Route route = TRY(find_route(root_command(), words));
  const Command& command = *route.command;
  if (asks_for_help(route.rest) || (!command.run && route.rest.empty())) {
    print(help_of(command, route.path));
    return ExitStatus::kDone;
  }
  const Result<Arguments> arguments =
      command.run ? parse_arguments(command, route.rest) : bad_input("a command is required");
  if (!arguments)
    return bad_input(fmt::format("{}\nUsage: {}\nSee `{} --help`.", arguments.error().message,
                                 usage_of(command, route.path), route.path));
  return command.run(*arguments);
}

Result<ExitStatus> run(const std::vector<std::string>& words) {
  try {
    const ExitStatus status = TRY(dispatch(words));
    TRY(flush_output());
    return status;
  } catch (const std::exception& error) {
    return Error{ErrorCode::kInternal, fmt::format("internal error: {}", error.what())};
  }
}

}  // namespace
}  // namespace cadastre::cli

int main(int argc, char** argv) {
  using namespace cadastre::cli;
  const cadastre::Result<ExitStatus> status = run({argv + 1, argv + argc});
  if (!status) print_error(status.error().message);
  return static_cast<int>(status ? *status : ExitStatus::kFailed);
}
