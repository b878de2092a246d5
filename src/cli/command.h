#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cadastre/result.h"

namespace cadastre::cli {

// A command that returns an Error exits with kFailed, after its message goes to standard error.
enum class ExitStatus { kDone = 0, kDifferent = 1, kFailed = 2 };

// An option or a positional argument. Parsing, help and completion all come from this.
struct Option {
  enum class Kind { kText, kInteger, kNumber, kFlag };

  std::string name;        // Without dashes.
  std::string value_name;  // For help. A shell completes "FILE" and "PATH" with file names.
  std::string help;
  Kind kind = Kind::kText;
  std::string default_value;
  // Accepted in any case, and with `-` for `_`. The command sees the spelling given here.
  std::vector<std::string> choices;
  // The variable read when the option is not given. A repeated option takes it as one value.
  std::string environment;
  char letter = 0;
  bool required = false;
  bool repeated = false;
  std::string alias;  // A second name, as Confluent's command line spells it.
};

using Options = std::vector<Option>;

Options operator+(Options first, const Options& second);

// The checked values of one command's options and positional arguments, by name. Asking for a name
// that the command did not declare is a bug, and throws std::out_of_range.
class Arguments {
 public:
  // `options` must outlive this.
  void declare(const Options& options);

  // Checks and stores `values`, unless the option has some already: so offer the sources in order
  // of precedence. An error begins with `source`, such as "--port" or "CADASTRE_PORT".
  Result<void> offer(std::string_view name, std::vector<std::string> values,
                     std::string_view source);

  // Whether a source gave the option. A default does not count.
  bool given(std::string_view name) const;

  // These fall back on the declared default, and then on empty, zero or false.
  const std::string& text(std::string_view name) const;
  int64_t integer(std::string_view name) const;
  double number(std::string_view name) const;
  bool flag(std::string_view name) const;
  // Every value of a repeated option, in order.
  const std::vector<std::string>& list(std::string_view name) const;

 private:
  struct Entry {
    const Option* option;
    std::vector<std::string> values;
  };
  std::map<std::string, Entry> entries_;
};

struct Example {
  std::string purpose;
  std::string command_line;
};

// Either a group, which has `subcommands`, or a command, which has `run`.
struct Command {
  std::string name;
  std::string summary;  // One line, without a full stop.
  std::string description;
  std::vector<Example> examples;
  Options positionals;
  Options options;
  std::function<Result<ExitStatus>(const Arguments&)> run;
  std::vector<Command> subcommands;
  std::string alias;
  bool hidden = false;  // Left out of help and completion.
};

// An error in what the user typed or supplied.
Error bad_input(std::string message);

}  // namespace cadastre::cli
