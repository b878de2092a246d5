#include "schema/json/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <algorithm>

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

}  // namespace

Pattern::Pattern(std::string_view text) : text_(text) {
  const std::string spelled = in_pcre2_spelling(text);
  const auto context = owned(pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_compile_extra_options(context.get(),
                                  PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  int error = 0;
  size_t offset = 0;
  pcre2_code* code = pcre2_compile(
      reinterpret_cast<PCRE2_SPTR>(spelled.c_str()), spelled.size(),
      PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_NEVER_BACKSLASH_C, &error,
      &offset, context.get());
  if (code != nullptr) {
    code_ = owned(code, pcre2_code_free);
    return;
  }
  PCRE2_UCHAR message[256];
  pcre2_get_error_message(error, message, sizeof message);
  fault_ = reinterpret_cast<const char*>(message);
}

std::optional<bool> Pattern::search(std::string_view subject) const {
  if (!code_) return std::nullopt;
  thread_local const auto data = owned(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  thread_local const auto limits =
      owned(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  pcre2_set_heap_limit(limits.get(), kMatchHeapKilobytes);
  pcre2_set_match_limit(
      limits.get(),
      std::min<size_t>(kMatchSteps + kMatchStepsPerByte * subject.size(), UINT32_MAX));
  const int result =
      pcre2_match(static_cast<const pcre2_code*>(code_.get()),
                  reinterpret_cast<PCRE2_SPTR>(subject.empty() ? "" : subject.data()),
                  subject.size(), 0, 0, data.get(), limits.get());
  if (result < PCRE2_ERROR_NOMATCH) return std::nullopt;
  return result >= 0;
}

}  // namespace cadastre::json_schema
