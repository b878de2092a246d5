#include "cli/output.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/json_view.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

using Cells = std::vector<std::string>;

size_t width_of(std::string_view cell) { return position_at(cell, cell.size()).column - 1; }

std::vector<std::string> aligned(const std::vector<Cells>& rows) {
  // One very long name must not push every other row off the screen.
  constexpr size_t kWidestColumn = 80;
  std::vector<size_t> widths(rows.empty() ? 0 : rows.front().size());
  for (const Cells& row : rows)
    for (size_t at = 0; at < row.size(); ++at)
      widths[at] = std::max(widths[at], std::min(width_of(row[at]), kWidestColumn));
  std::vector<std::string> lines;
  for (const Cells& row : rows) {
    std::string& line = lines.emplace_back();
    for (size_t at = 0; at + 1 < row.size(); ++at)
      line += row[at] + std::string(widths[at] - std::min(widths[at], width_of(row[at])) + 2, ' ');
    line += row.back();
  }
  return lines;
}

std::string cell_of(const Json& value) { return harmless(plain_text(value)); }

}  // namespace

Options output_options() {
  return {{.name = "output",
           .value_name = "FORMAT",
           .help = "How to print the result",
           .default_value = "human",
           .choices = {"human", "json"},
           .letter = 'o'}};
}

bool wants_json(const Arguments& arguments) { return arguments.text("output") == "json"; }

void print_json(const Json& value) { print_line(harmless_lines(indented(value))); }

ExitStatus print_table(const Arguments& arguments, const std::vector<std::string>& columns,
                       const std::vector<Json::Array>& rows) {
  if (wants_json(arguments)) {
    Json::Array objects;
    for (const Json::Array& row : rows) {
      Json::Object object;
      for (size_t at = 0; at < row.size(); ++at) object.push_back({columns[at], row[at]});
      objects.emplace_back(std::move(object));
    }
    print_json(std::move(objects));
    return ExitStatus::kDone;
  }
  std::vector<Cells> cells(1);
  for (const std::string& column : columns) cells[0].push_back(to_upper(column));
  for (const Json::Array& row : rows)
    std::ranges::transform(row, std::back_inserter(cells.emplace_back()), cell_of);
  std::vector<std::string> lines = aligned(cells);
  lines.front() = styled(Style::kBold, lines.front());
  std::ranges::for_each(lines, print_line);
  return ExitStatus::kDone;
}

ExitStatus print_column(const Arguments& arguments, const std::string& column,
                        const Json::Array& values) {
  std::vector<Json::Array> rows;
  for (const Json& value : values) rows.emplace_back(1, value);
  return print_table(arguments, {column}, rows);
}

ExitStatus print_object(const Arguments& arguments, const Json& object) {
  if (wants_json(arguments) || !object.is_object()) {
    print_json(object);
    return ExitStatus::kDone;
  }
  std::vector<Cells> cells;
  for (const auto& [key, value] : object.as_object())
    cells.push_back({harmless(key) + ":", cell_of(value)});
  std::ranges::for_each(aligned(cells), print_line);
  return ExitStatus::kDone;
}

ExitStatus print_outcome(const Arguments& arguments, std::string_view sentence,
                         Json::Object facts) {
  if (wants_json(arguments)) {
    print_json(std::move(facts));
  } else {
    print_line(harmless(sentence));
  }
  return ExitStatus::kDone;
}

std::string count_of(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string on_one_line(std::string json) {
  // In valid JSON these can only be white space between tokens.
  std::erase_if(json, [](char c) { return c == '\n' || c == '\r' || c == '\t'; });
  return harmless(json);
}

}  // namespace cadastre::cli
