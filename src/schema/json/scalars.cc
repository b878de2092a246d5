#include "schema/json/scalars.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "schema/json/pattern_sample.h"

namespace cadastre::json_schema {
namespace {

using enum Keyword;
using NodeSpan = std::span<const Node* const>;

// `format` is not checked here, but an example should suit those who do check it.
constexpr std::pair<std::string_view, std::string_view> kFormatSamples[] = {
    {"date", "2020-01-01"},
    {"date-time", "2020-01-01T00:00:00Z"},
    {"time", "00:00:00Z"},
    {"duration", "P1D"},
    {"email", "a@example.com"},
    {"ipv4", "192.0.2.1"},
    {"ipv6", "2001:db8::1"},
    {"uri", "https://example.com/"},
    {"uuid", "00000000-0000-4000-8000-000000000000"}};

std::string padded(std::string text, size_t length, char filler) {
  if (text.size() < length) text.resize(length, filler);
  return text;
}

void guess_for_pattern(const Pattern& pattern, size_t length, std::vector<Json>& guesses,
                       Validator& budget) {
  for (size_t variant = 0; variant < 3 && budget.spend(8 * pattern.text().size()); ++variant) {
    const std::string shortest = sample_of(pattern, variant, 0);
    const size_t missing = length - std::min(length, shortest.size());
    guesses.emplace_back(shortest);
    guesses.emplace_back(sample_of(pattern, variant, std::max<size_t>(missing, 1)));
    guesses.emplace_back(padded(shortest, shortest.size() + missing + variant, 'a'));
    guesses.emplace_back(std::string(missing + variant, 'a') + shortest);
    budget.spend(shortest.size());
  }
}

void guess_strings(NodeSpan nodes, size_t spare, std::vector<Json>& guesses, Validator& budget) {
  const size_t length = least_count(nodes, kMinLength);
  if (!budget.spend((length / 16) * (8 + spare))) return;
  for (const Node* node : nodes) {
    const Json* format = node->has(kFormat) ? node->written("format") : nullptr;
    for (const auto& [name, sample] : kFormatSamples)
      if (format && format->as_string() == name) guesses.emplace_back(sample);
    if (node->pattern) guess_for_pattern(*node->pattern, length, guesses, budget);
  }
  for (const char* text : {"a", "b", "0", "A", "-", "", "a b"})
    guesses.emplace_back(padded(text, length, text[0] == '\0' ? '_' : text[0]));
  for (size_t i = 1; i <= spare; ++i) guesses.emplace_back(padded(std::to_string(i), length, 'a'));
}

// Walks a few steps from zero and from each bound.
void guess_numbers(Types type, NodeSpan nodes, size_t spare, std::vector<Json>& guesses) {
  constexpr int64_t kMostPlaces = 18;
  std::vector<long double> anchors{0};
  std::vector<Json> exact;
  long double multiple = 1;
  int64_t places = 0;
  for (const Node* node : nodes) {
    for (const Bound& bound : node->bounds) {
      if (bound.keyword < kMaximum || bound.keyword > kMultipleOf) continue;
      exact.emplace_back(Json::Number{bound.value.text()});
      places = std::min(kMostPlaces, places + bound.value.decimal_places());
      if (bound.keyword == kMultipleOf)
        multiple *= bound.value.approximate();
      else
        anchors.push_back(bound.value.approximate());
    }
  }
  const long double finest = std::pow(10.0L, -(places + 1));
  const auto steps = type == kInteger ? std::vector{1.0L, multiple, multiple / finest / 10}
                                      : std::vector{0.5L, multiple, finest};
  for (const long double step : steps) {
    for (const long double anchor : anchors) {
      for (size_t i = 0; i < 5 + 2 * spare; ++i) {
        const long double offset = i % 2 == 0 ? 1.0L + i / 2.0L : (1.0L - i) / 2;
        const long double number = (std::floor(anchor / step) + offset) * step;
        if (std::abs(number) < 1e30L)
          guesses.emplace_back(
              Json::Number{Decimal(fmt::format("{:.{}f}", number, places + 1)).text()});
      }
    }
  }
  guesses.insert(guesses.end(), exact.begin(), exact.end());
}

}  // namespace

size_t least_count(NodeSpan nodes, Keyword keyword) {
  size_t least = 0;
  for (const Node* node : nodes)
    if (const Bound* bound = node->bound(keyword)) least = std::max(least, bound->count());
  return least;
}

std::vector<Json> guess_scalars(Types type, NodeSpan nodes, size_t spare, Validator& budget) {
  if (type == kNull) return {Json()};
  if (type == kBoolean) return {true, false};
  std::vector<Json> guesses;
  if (!budget.spend(nodes.size() * (1 + spare))) return guesses;
  if (type == kString)
    guess_strings(nodes, spare, guesses, budget);
  else
    guess_numbers(type, nodes, spare, guesses);
  budget.spend(guesses.size());
  for (const Node* node : nodes) {
    if (const Json* usual = node->written("default")) guesses.push_back(*usual);
    if (const Json* shown = node->written("examples"); shown && shown->is_array())
      guesses.insert(guesses.end(), shown->as_array().begin(), shown->as_array().end());
  }
  std::erase_if(guesses, [&](const Json& guess) { return type_of(guess) != type; });
  return guesses;
}

}  // namespace cadastre::json_schema
