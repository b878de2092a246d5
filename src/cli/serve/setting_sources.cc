#include "cli/serve/setting_sources.h"

#include <fmt/core.h>
#include <toml++/toml.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "base/json.h"
#include "base/try.h"

namespace cadastre::cli {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char from : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (from == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// The name or variable that `word` is at most two slips away from; empty if there is none.
std::string_view nearest(std::string_view word, const Options& options, std::string Option::*name) {
  const auto distance = [&](const Option& option) { return edit_distance(word, option.*name); };
  const Option& best = *std::ranges::min_element(options, {}, distance);
  return distance(best) <= 2 ? std::string_view(best.*name) : std::string_view();
}

// A table gives KEY=VALUE for each of its values.
Result<void> append_values(const toml::node& node, const std::string& key,
                           std::vector<std::string>& values) {
  const std::string prefix = key.empty() ? "" : key + "=";
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) TRY(append_values(item, key, values));
  } else if (const toml::table* table = node.as_table()) {
    for (const auto& [name, item] : *table)
      TRY(append_values(item, fmt::format("{}{}{}", key, key.empty() ? "" : ".", name.str()),
                        values));
  } else if (node.is_string()) {
    values.push_back(prefix + node.as_string()->get());
  } else if (node.is_boolean()) {
    values.push_back(fmt::format("{}{}", prefix, node.as_boolean()->get()));
  } else if (node.is_integer()) {
    values.push_back(fmt::format("{}{}", prefix, node.as_integer()->get()));
  } else if (node.is_floating_point()) {
    values.push_back(fmt::format("{}{}", prefix, node.as_floating_point()->get()));
  } else {
    return bad_input("takes no date or time");
  }
  return {};
}

}  // namespace

Result<void> offer_toml_file(const std::string& path, const Options& options,
                             Arguments& arguments) {
  toml::table table;
  try {
    table = toml::parse_file(path);
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    return bad_input(fmt::format("{}{}: {}", path, line > 0 ? fmt::format(", line {}", line) : "",
                                 error.description()));
  }
  for (const auto& [key, node] : table) {
    std::string name(key.str());
    std::ranges::replace(name, '_', '-');
    const std::string source =
        fmt::format("{}, line {}: {}", path, key.source().begin.line, key.str());
    const auto option = std::ranges::find(options, name, &Option::name);
    if (option == options.end() || name == "config") {
      const std::string_view meant = name == "config" ? "" : nearest(name, options, &Option::name);
      return bad_input(
          source + " is not a setting; " +
          (meant.empty() ? "see `cadastre serve --help`" : fmt::format("did you mean {}?", meant)));
    }
    std::vector<std::string> values;
    if (const Result<void> read = append_values(node, "", values); !read)
      return bad_input(source + " " + read.error().message);
    if (!option->repeated && !node.is_value()) return bad_input(source + " takes one value");
    TRY(arguments.offer(name, std::move(values), source));
  }
  return {};
}

Result<void> refuse_misspelt_variables(const Options& options) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable =
        std::string_view(*entry).substr(0, std::string_view(*entry).find('='));
    if (!variable.starts_with("CADASTRE_")) continue;
    const std::string_view meant = nearest(variable, options, &Option::environment);
    if (!meant.empty() && meant != variable)
      return bad_input(fmt::format("{} is not a setting; did you mean {}?", variable, meant));
  }
  return {};
}

}  // namespace cadastre::cli
