#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cadastre/result.h"
#include "schema/protobuf/model.h"

namespace cadastre::proto {

// Whether all of `text` is one word: a name, a dotted name or a number.
bool is_word(std::string_view text);

// kInvalidSchema at a place in `source`. A place with no line gives the cause alone.
Error invalid_at(std::string_view source, Place place, std::string_view cause);

// The tokens of .proto text. It keeps the first failure and then acts as if the text had ended, so
// a caller need only stop at_end() and look at error() last.
class Scanner {
 public:
  explicit Scanner(std::string_view text, size_t most_tokens = SIZE_MAX)
      : text_(text), most_tokens_(most_tokens) {
    skip_space();
  }

  bool at_end() const { return offset_ == text_.size(); }
  char peek() const { return at_end() ? '\0' : text_[offset_]; }
  bool at_string() const { return peek() == '"' || peek() == '\''; }
  Place place() const { return {static_cast<uint32_t>(offset_), line_}; }

  bool accept(char symbol);
  void expect(char symbol);

  // Empty if no word is next.
  std::string_view peek_word() const;
  bool accept_word(std::string_view word);
  // `what` names what should be here, for the error.
  std::string_view word(std::string_view what);
  // Unescaped. Adjacent literals are joined.
  std::string string(std::string_view what);

  void fail(Place place, std::string_view cause);
  void fail_expecting(std::string_view what);
  const std::optional<Error>& error() const { return error_; }

 private:
  void advance(size_t count);
  void skip_space();
  void read_escape(std::string& out);
  std::optional<uint32_t> read_digits(int base, size_t most);

  std::string_view text_;
  size_t most_tokens_;
  size_t tokens_ = 0;
  size_t offset_ = 0;
  int line_ = 1;
  std::optional<Error> error_;
};

}  // namespace cadastre::proto
