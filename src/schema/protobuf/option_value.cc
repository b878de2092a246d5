#include "schema/protobuf/option_value.h"

#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include "base/text.h"

namespace cadastre::proto {
namespace {

constexpr int kLargestExponent = 400;

bool all_digits(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

// Takes the first step off an option's name, with its parentheses.
std::string_view take_step(std::string_view& name) {
  const size_t end = name.find('.', name.starts_with('(') ? name.find(')') : 0);
  const std::string_view step = name.substr(0, end);
  name.remove_prefix(end == std::string_view::npos ? name.size() : end + 1);
  return step;
}

std::string_view inside(std::string_view parenthesized) {
  return parenthesized.substr(1, parenthesized.size() - 2);
}

void add_to_member(Value& member, Value more) {
  const bool merges = member.kind == Value::Kind::kMessage && more.kind == Value::Kind::kMessage &&
                      (member.partial || more.partial);
  if (!merges && member.kind != Value::Kind::kList) {
    Value list{.kind = Value::Kind::kList, .key = member.key};
    list.items.push_back(std::move(member));
    member = std::move(list);
  }
  if (!merges && more.kind != Value::Kind::kList) return member.items.push_back(std::move(more));
  for (Value& item : more.items) member.items.push_back(std::move(item));
}

std::optional<std::string> in_base(std::string_view digits, int base) {
  uint64_t number = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number, base);
  if (error != std::errc{} || end != last) return std::nullopt;
  return std::to_string(number);
}

std::optional<std::string> unsigned_decimal(std::string_view word) {
  if (word.starts_with("0x") || word.starts_with("0X")) return in_base(word.substr(2), 16);
  if (word.starts_with('0') && all_digits(word)) return in_base(word, 8);

  int exponent = 0;
  if (const size_t mark = word.find_first_of("eE"); mark != std::string_view::npos) {
    const std::string_view written = word.substr(mark + 1);
    const auto parsed = parse_number<int16_t>(written.substr(written.starts_with('+') ? 1 : 0));
    if (!parsed || std::abs(*parsed) > kLargestExponent) return std::nullopt;
    exponent = *parsed;
    word = word.substr(0, mark);
  }
  const size_t point = std::min(word.find('.'), word.size());
  std::string digits(word);
  digits.erase(point, 1);
  if (digits.empty() || !all_digits(digits)) return std::nullopt;

  const std::string padding(std::abs(exponent) + 1, '0');
  digits = padding + digits + padding;
  const size_t whole = padding.size() + point + exponent;
  digits.insert(whole, ".");
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return digits.substr(std::min(digits.find_first_not_of('0'), whole - 1));
}

}  // namespace

bool is_pseudo_option(const Option& option) {
  return option.name == "default" || option.name == "json_name";
}

const Value* find_option(const Options& options, std::string_view name) {
  const Value* found = nullptr;
  for (const Option& option : options)
    if (option.name == name) found = &option.value;
  return found;
}

Assignment assignment_of(const Option& option) {
  std::string_view rest = option.name;
  const std::string_view first = take_step(rest);
  const bool custom = first.starts_with('(');
  Assignment assignment{.name = custom ? inside(first) : first, .custom = custom};
  Value* target = &assignment.value;
  std::string key;
  while (!rest.empty()) {
    const std::string_view step = take_step(rest);
    *target = {.kind = Value::Kind::kMessage, .key = key, .partial = true};
    target = &target->items.emplace_back();
    key = step.starts_with('(') ? "[" + std::string(inside(step)) + "]" : std::string(step);
  }
  *target = option.value;
  target->key = std::move(key);
  return assignment;
}

void gather_members(Value& message) {
  if (message.items.size() < 2) return;
  std::vector<Value> members;
  std::unordered_map<std::string, size_t> positions;
  for (Value& member : message.items) {
    const auto [position, is_new] = positions.try_emplace(member.key, members.size());
    if (is_new) {
      members.push_back(std::move(member));
    } else {
      add_to_member(members[position->second], std::move(member));
    }
  }
  message.items = std::move(members);
}

std::span<const Value> items_of(const Value& value) {
  if (value.kind == Value::Kind::kList) return value.items;
  return {&value, 1};
}

std::optional<std::string> plain_decimal(std::string_view word) {
  if (!word.starts_with('-')) return unsigned_decimal(word);
  const auto magnitude = unsigned_decimal(word.substr(1));
  if (!magnitude) return std::nullopt;
  return "-" + *magnitude;
}

}  // namespace cadastre::proto
