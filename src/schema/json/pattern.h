#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace cadastre::json_schema {

// A regular expression in JavaScript's or Java's spelling. Safe to use from any thread.
class Pattern {
 public:
  // What a search of a short text may cost.
  static constexpr size_t kMatchSteps = 100'000;

  // `text` outlives the pattern.
  explicit Pattern(std::string_view text);

  std::string_view text() const { return text_; }
  // Why it does not compile; empty if it does.
  const std::string& fault() const { return fault_; }
  size_t compiled_bytes() const;

  // Whether it matches anywhere in `subject`. Empty if that is too costly to learn, or on a fault.
  std::optional<bool> search(std::string_view subject) const;
  bool matches(std::string_view subject) const { return search(subject).value_or(false); }

 private:
  std::string_view text_;
  std::string fault_;
  std::shared_ptr<void> code_;
  // The same with a callout at each step, for long subjects. Made when the first one comes.
  mutable std::once_flag metered_once_;
  mutable std::shared_ptr<void> metered_code_;
};

}  // namespace cadastre::json_schema
