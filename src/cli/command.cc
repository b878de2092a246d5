#include "cli/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::cli {
namespace {

std::string folded(std::string_view word) {
  std::string lower = to_lower(word);
  std::ranges::replace(lower, '-', '_');
  return lower;
}

Result<std::string> checked(const Option& option, std::string value, std::string_view source) {
  const auto refuse = [&](std::string_view expected) {
    return bad_input(fmt::format("{} takes {}, not {}", source, expected, quote(value)));
  };
  if (option.required && value.empty() && !option.repeated) return refuse("a value");
  if (option.kind == Option::Kind::kFlag) {
    const std::string word = to_lower(value);
    if (word == "true" || word == "1") return "true";
    if (word == "false" || word == "0") return "false";
    return refuse("true or false");
  }
  if (option.kind == Option::Kind::kInteger && !parse_number<int64_t>(value))
    return refuse("a whole number");
  if (option.kind == Option::Kind::kNumber &&
      !std::isfinite(parse_number<double>(value).value_or(NAN)))
    return refuse("a number");
  if (option.choices.empty()) return value;
  const auto choice = std::ranges::find(option.choices, folded(value), folded);
  if (choice != option.choices.end()) return *choice;
  return refuse(fmt::format("one of {}", fmt::join(option.choices, ", ")));
}

}  // namespace

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void Arguments::declare(const Options& options) {
  for (const Option& option : options) entries_.emplace(option.name, Entry{&option, {}});
}

Result<void> Arguments::offer(std::string_view name, std::vector<std::string> values,
                              std::string_view source) {
  Entry& entry = entries_.at(std::string(name));
  if (!entry.values.empty()) return {};
  if (values.size() > 1 && !entry.option->repeated)
    return bad_input(fmt::format("{} takes one value, but was given {}", source, values.size()));
  for (std::string& value : values) value = TRY(checked(*entry.option, std::move(value), source));
  entry.values = std::move(values);
  return {};
}

bool Arguments::given(std::string_view name) const { return !list(name).empty(); }

const std::string& Arguments::text(std::string_view name) const {
  const Entry& entry = entries_.at(std::string(name));
  return entry.values.empty() ? entry.option->default_value : entry.values.back();
}

int64_t Arguments::integer(std::string_view name) const {
  return parse_number<int64_t>(text(name)).value_or(0);
}

double Arguments::number(std::string_view name) const {
  return parse_number<double>(text(name)).value_or(0);
}

bool Arguments::flag(std::string_view name) const { return text(name) == "true"; }

const std::vector<std::string>& Arguments::list(std::string_view name) const {
  return entries_.at(std::string(name)).values;
}

Error bad_input(std::string message) { return {ErrorCode::kBadInput, std::move(message)}; }

}  // namespace cadastre::cli
