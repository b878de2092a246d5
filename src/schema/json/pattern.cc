#include "schema/json/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <algorithm>
#include <utility>

namespace cadastre::json_schema {
namespace {

constexpr uint32_t kMatchStepsPerByte = 16;
constexpr uint32_t kMatchHeapKilobytes = 64 * 1024;

// Names for \p{...} that JavaScript or Java has and PCRE2 lacks. Java's ASCII classes come last.
constexpr std::pair<std::string_view, std::string_view> kUnicodeProperties[] = {
    {"Letter", "L"},
    {"Lowercase_Letter", "Ll"},
    {"Uppercase_Letter", "Lu"},
    {"Mark", "M"},
    {"Number", "N"},
    {"Decimal_Number", "Nd"},
    {"digit", "Nd"},
    {"Punctuation", "P"},
    {"Symbol", "S"},
    {"Currency_Symbol", "Sc"},
    {"Separator", "Z"},
    {"Space_Separator", "Zs"},
    {"Control", "Cc"},
    {"Alnum", ":alnum"},
    {"Alpha", ":alpha"},
    {"Blank", ":blank"},
    {"Cntrl", ":cntrl"},
    {"Digit", ":digit"},
    {"Graph", ":graph"},
    {"Print", ":print"},
    {"Punct", ":punct"},
    {"XDigit", ":xdigit"}};

std::string property_escape(char letter, std::string_view name, bool in_class) {
  for (const std::string_view prefix : {"Is", "General_Category=", "gc="})
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  for (const auto& [theirs, ours] : kUnicodeProperties)
    if (name == theirs) name = ours;
  if (!name.starts_with(':')) return fmt::format("\\{}{{{}}}", letter, name);
  const std::string set = fmt::format("[:{}{}:]", letter == 'P' ? "^" : "", name.substr(1));
  return in_class ? set : "[" + set + "]";
}

bool starts_with_set(std::string_view text) {
  return text.size() > 1 && text[0] == '\\' &&
         std::string_view("dDwWsSpP").find(text[1]) != std::string_view::npos;
}

// Besides the names above, PCRE2 refuses a hyphen next to a set, as in [\w-.].
std::string in_pcre2_spelling(std::string_view text) {
  std::string out;
  bool in_class = false;
  bool after_set = false;
  while (!text.empty()) {
    size_t length = text[0] == '\\' ? std::min<size_t>(2, text.size()) : 1;
    if (text.starts_with("\\p{") || text.starts_with("\\P{")) {
      const size_t end = text.find('}');
      if (end == std::string_view::npos) return out.append(text);
      length = end + 1;
      out += property_escape(text[1], text.substr(3, end - 3), in_class);
    } else if (in_class && text[0] == '-' && (after_set || starts_with_set(text.substr(1)))) {
      out += "\\-";
    } else {
      if (text[0] == '[' || text[0] == ']') in_class = text[0] == '[';
      out += text.substr(0, length);
    }
    after_set = starts_with_set(text);
    text.remove_prefix(length);
  }
  return out;
}

template <typename T>
std::unique_ptr<T, void (*)(T*)> owned(T* object, void (*release)(T*)) {
  return {object, release};
}

// Null on an error.
std::shared_ptr<void> compile_pattern(std::string_view text, uint32_t options, int& error) {
  const std::string spelled = in_pcre2_spelling(text);
  const auto context = owned(pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_compile_extra_options(context.get(),
                                  PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  size_t offset = 0;
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(spelled.c_str()), spelled.size(),
                                   options | PCRE2_UTF | PCRE2_DOLLAR_ENDONLY |
                                       PCRE2_ALLOW_EMPTY_CLASS | PCRE2_NEVER_BACKSLASH_C,
                                   &error, &offset, context.get());
  return owned(code, pcre2_code_free);
}

// PCRE2's own limit starts afresh at each place in the subject, and does not count what a repeat
// runs over. So on its own it allows work that grows with the square of the length.
struct Meter {
  static constexpr size_t kLongestUnmetered = 512;
  static constexpr size_t kBytesPerStep = 32;
  static constexpr size_t kFreeSteps = 10'000'000;

  size_t bytes_left;
  size_t position = 0;

  static int on_step(pcre2_callout_block* step, void* self) {
    Meter& meter = *static_cast<Meter*>(self);
    const size_t from = std::exchange(meter.position, step->current_position);
    const size_t cost =
        kBytesPerStep + std::max(from, meter.position) - std::min(from, meter.position);
    if (cost > meter.bytes_left) return PCRE2_ERROR_CALLOUT;
    meter.bytes_left -= cost;
    return 0;
  }
};

}  // namespace

Pattern::Pattern(std::string_view text) : text_(text) {
  int error = 0;
  code_ = compile_pattern(text, 0, error);
  if (code_) return;
  PCRE2_UCHAR message[256];
  pcre2_get_error_message(error, message, sizeof message);
  fault_ = reinterpret_cast<const char*>(message);
}

size_t Pattern::compiled_bytes() const {
  size_t bytes = 0;
  if (code_)
    pcre2_pattern_info(static_cast<const pcre2_code*>(code_.get()), PCRE2_INFO_SIZE, &bytes);
  return bytes;
}

std::optional<bool> Pattern::search(std::string_view subject) const {
  const bool metered = subject.size() > Meter::kLongestUnmetered;
  if (metered)
    std::call_once(metered_once_, [this] {
      int error = 0;
      metered_code_ = compile_pattern(text_, PCRE2_AUTO_CALLOUT, error);
    });
  const void* code = (metered ? metered_code_ : code_).get();
  if (!code) return std::nullopt;
  thread_local const auto data = owned(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  thread_local const auto limits =
      owned(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  pcre2_set_heap_limit(limits.get(), kMatchHeapKilobytes);
  pcre2_set_match_limit(
      limits.get(),
      std::min<size_t>(kMatchSteps + kMatchStepsPerByte * subject.size(), UINT32_MAX));
  Meter meter{Meter::kBytesPerStep * (Meter::kFreeSteps + kMatchStepsPerByte * subject.size())};
  pcre2_set_callout(limits.get(), metered ? Meter::on_step : nullptr, &meter);
  const int result =
      pcre2_match(static_cast<const pcre2_code*>(code),
                  reinterpret_cast<PCRE2_SPTR>(subject.empty() ? "" : subject.data()),
                  subject.size(), 0, 0, data.get(), limits.get());
  if (result < PCRE2_ERROR_NOMATCH) return std::nullopt;
  return result >= 0;
}

}  // namespace cadastre::json_schema
