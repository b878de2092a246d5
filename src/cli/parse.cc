// The only file that includes CLI11, which is slow to compile.
#include "cli/parse.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdlib>

#include "base/json.h"
#include "base/try.h"

namespace cadastre::cli {
namespace {

struct Declared {
  const Option& option;
  std::string label;
  const CLI::Option* parsed;
};

CLI::Option* add_named(CLI::App& app, const Option& option) {
  std::string names = "--" + option.name;
  if (!option.alias.empty()) names += ",--" + option.alias;
  if (option.letter != 0) names += std::string{',', '-', option.letter};
  if (option.kind == Option::Kind::kFlag) return app.add_flag(names);
  return app.add_option(names)->take_all();
}

CLI::Option* add_positional(CLI::App& app, const Option& option) {
  CLI::Option* added = app.add_option(option.name);
  return option.repeated ? added->expected(1, -1)->allow_extra_args() : added;
}

Result<void> take_values(const Declared& declared, Arguments& arguments) {
  const Option& option = declared.option;
  TRY(arguments.offer(option.name, declared.parsed->results(), declared.label));
  const char* variable = std::getenv(option.environment.c_str());
  if (variable && *variable != '\0')
    TRY(arguments.offer(option.name, {variable}, option.environment));
  if (option.required && !arguments.given(option.name))
    return bad_input(declared.label + " is required");
  return {};
}

}  // namespace

Result<Arguments> parse_arguments(const Command& command, const std::vector<std::string>& words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<Declared> declared;
  try {
    for (const Option& option : command.positionals)
      declared.push_back({option, option.value_name, add_positional(app, option)});
    for (const Option& option : command.options)
      declared.push_back({option, "--" + option.name, add_named(app, option)});
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::Error& error) {
    return bad_input(error.what());
  }
  for (const std::string& extra : app.remaining())
    if (extra != "--")
      return bad_input((extra.starts_with('-') ? "unknown option " : "unexpected argument ") +
                       quote(extra));

  Arguments arguments;
  arguments.declare(command.positionals);
  arguments.declare(command.options);
  for (const Declared& each : declared) TRY(take_values(each, arguments));
  return arguments;
}

}  // namespace cadastre::cli
