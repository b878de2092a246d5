#include "cli/route.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"

namespace cadastre::cli {

const Option* find_option(const Command& command, std::string_view word) {
  for (const Option& option : command.options)
    if (word == "--" + option.name || (!option.alias.empty() && word == "--" + option.alias) ||
        word == std::string{'-', option.letter})
      return &option;
  for (const Command& subcommand : command.subcommands)
    if (const Option* option = find_option(subcommand, word)) return option;
  return nullptr;
}

Result<Route> find_route(const Command& root, std::span<const std::string> words) {
  Route route{.command = &root, .path = root.name};
  auto word = words.begin();
  for (; word != words.end() && !route.command->run; ++word) {
    if (*word == "help") {
      route.rest.emplace_back("--help");
    } else if (word->starts_with('-')) {
      route.rest.push_back(*word);
      const Option* option = find_option(*route.command, *word);
      if (option && option->kind != Option::Kind::kFlag && word + 1 != words.end())
        route.rest.push_back(*++word);
    } else {
      const std::vector<Command>& commands = route.command->subcommands;
      const auto named = std::ranges::find_if(commands, [&](const Command& command) {
        return *word == command.name || (!word->empty() && *word == command.alias);
      });
      if (named == commands.end())
        return bad_input(fmt::format("{0} has no command {1}. See `{0} --help` for its commands.",
                                     route.path, quote(*word)));
      route.command = &*named;
      route.path += " " + named->name;
    }
  }
  route.rest.insert(route.rest.end(), word, words.end());
  return route;
}

}  // namespace cadastre::cli
