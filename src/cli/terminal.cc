#include "cli/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"

namespace cadastre::cli {
namespace {

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) && !(no_colour && *no_colour != '\0') &&
         !(terminal && std::string_view(terminal) == "dumb");
}

struct Control {
  unsigned code_point = 0;
  size_t bytes = 0;  // Zero: the text starts with an ordinary character.
};

Control leading_control(std::string_view text) {
  const auto byte = [&](size_t at) -> unsigned {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  if (byte(0) < 0x20 || byte(0) == 0x7F) return {byte(0), 1};
  if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) <= 0x9F) return {byte(1), 2};
  if (byte(0) != 0xE2) return {};
  const unsigned point = 0x2000 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F);
  const bool reorders =
      (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
  return {point, reorders && text.size() >= 3 ? 3u : 0u};
}

std::string escape_controls(std::string_view text, std::string_view kept) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const Control control = leading_control(text);
    if (control.bytes == 0 || kept.find(text.front()) != std::string_view::npos) {
      out += text.front();
      text.remove_prefix(1);
    } else {
      out += fmt::format("\\u{:04x}", control.code_point);
      text.remove_prefix(control.bytes);
    }
  }
  return out;
}

}  // namespace

std::string styled(Style style, std::string_view text) {
  static const bool colour = wants_colour();
  if (!colour) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), text);
}

std::string harmless(std::string_view text) { return escape_controls(text, ""); }

std::string harmless_lines(std::string_view text) { return escape_controls(text, "\n\t"); }

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void print_line(std::string_view text) {
  print(text);
  print("\n");
}

Result<void> flush_output() {
  if (std::fflush(stdout) == 0 && !std::ferror(stdout)) return {};
  return Error{ErrorCode::kInternal,
               fmt::format("cannot write to standard output: {}", std::strerror(errno))};
}

void print_note(std::string_view text) { std::fputs((harmless(text) + "\n").c_str(), stderr); }

void print_error(std::string_view message) {
  std::fputs(("cadastre: " + harmless_lines(message) + "\n").c_str(), stderr);
}

Result<void> confirm(std::string_view action, std::string_view answer) {
  if (!isatty(STDIN_FILENO))
    return bad_input(fmt::format(
        "this would {}, and there is no terminal to confirm it on. Add --force to go ahead.",
        action));
  print_note(fmt::format("This will {}. Type {} to go ahead:", action, quote(answer)));
  std::string typed;
  std::getline(std::cin, typed);
  if (trim(typed) != answer) return bad_input("not confirmed; nothing was deleted");
  return {};
}

}  // namespace cadastre::cli
