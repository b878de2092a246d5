#include "schema/json/pattern_sample.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace cadastre::json_schema {
namespace {

constexpr size_t kLongestSample = 4096;
constexpr int kDeepestGroup = 64;

class Sampler {
 public:
  Sampler(std::string_view text, size_t variant, size_t extra)
      : rest_(text), variant_(variant), extra_(extra) {}

  std::string alternatives(int depth) {
    std::vector<std::string> options(1);
    while (!rest_.empty() && !take(")")) {
      if (take("|")) {
        options.emplace_back();
        continue;
      }
      const std::string piece = atom(depth);
      for (size_t count = repetitions();
           count > 0 && !piece.empty() && options.back().size() < kLongestSample; --count)
        options.back() += piece;
    }
    return options[variant_ % options.size()];
  }

 private:
  bool take(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  std::string_view take_bytes(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  size_t length_through(std::string_view closers) const {
    return std::min(rest_.find_first_of(closers), rest_.size()) + 1;
  }

  std::string atom(int depth) {
    if (take("^") || take("$") || take("\\b") || take("\\B")) return "";
    if (depth < kDeepestGroup && take("(")) return group(depth + 1);
    if (rest_[0] == '[') return one_of(take_bytes(class_length()));
    if (rest_.starts_with("\\p{") || rest_.starts_with("\\P{"))
      return one_of(take_bytes(length_through("}")));
    if (rest_[0] == '\\')
      return one_of(take_bytes(rest_.starts_with("\\u") ? 6 : rest_.starts_with("\\x") ? 4 : 2));
    if (rest_[0] == '.') return one_of(take_bytes(1));
    size_t length = 1;
    while (length < rest_.size() && (rest_[length] & 0xC0) == 0x80) ++length;
    return std::string(take_bytes(length));
  }

  std::string group(int depth) {
    const bool looks_around = take("?=") || take("?!") || take("?<=") || take("?<!");
    if (!looks_around && take("?") && take_bytes(length_through(":>)")).ends_with(')')) return "";
    const std::string inside = alternatives(depth);
    return looks_around ? "" : inside;
  }

  size_t class_length() const {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != ']') end += rest_[end] == '\\' ? 2 : 1;
    return end + 1;
  }

  // Asks the engine which character a set or an escape stands for.
  std::string one_of(std::string_view set) const {
    const Pattern pattern(set);
    if (const std::string_view usual = std::string_view("a0A").substr(variant_ % 3, 1);
        pattern.matches(usual))
      return std::string(usual);
    for (char c = '0'; c != '0' - 1; c = c == '~' ? '\t' : static_cast<char>(c + 1))
      if (pattern.matches({&c, 1})) return {c};
    return pattern.matches("/") ? "/" : "é";
  }

  size_t repetitions() {
    size_t least = 0;
    size_t most = SIZE_MAX;
    if (take("+")) {
      least = 1;
    } else if (take("?")) {
      most = 1;
    } else if (rest_.starts_with('{') && rest_.find('}') != std::string_view::npos) {
      const std::string_view braces = take_bytes(length_through("}"));
      const std::vector<std::string_view> range = split(braces.substr(1, braces.size() - 2), ',');
      if (range.empty()) return 1;
      least = parse_number<size_t>(range.front()).value_or(0);
      most = std::max(least, parse_number<size_t>(range.back()).value_or(SIZE_MAX));
    } else if (!take("*")) {
      return 1;
    }
    if (!take("?")) take("+");
    const size_t more = std::min(extra_, most - least);
    extra_ -= more;
    return least + more;
  }

  std::string_view rest_;
  const size_t variant_;
  size_t extra_;
};

}  // namespace

std::string sample_of(const Pattern& pattern, size_t variant, size_t extra) {
  return Sampler(pattern.text(), variant, extra).alternatives(0);
}

}  // namespace cadastre::json_schema
