#include <fmt/core.h>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/json.h"
#include "base/text.h"

namespace cadastre {
namespace {

using ParseError = boost::json::error_code;
using Text = boost::json::string_view;

// Builds a Json from the events of Boost's parser. Finished values wait on a stack until their
// container ends, so that each container is allocated once, at its size.
class Builder {
 public:
  static constexpr size_t max_object_size = SIZE_MAX;
  static constexpr size_t max_array_size = SIZE_MAX;
  static constexpr size_t max_key_size = SIZE_MAX;
  static constexpr size_t max_string_size = SIZE_MAX;

  explicit Builder(size_t most_tokens) : most_tokens_(most_tokens) { values_.reserve(64); }

  bool complete() const { return open_tokens_.empty() && values_.size() == 1; }
  Json take() { return std::move(values_.back()); }

  bool on_document_begin(ParseError&) { return true; }
  bool on_document_end(ParseError&) { return true; }
  bool on_comment_part(Text, ParseError&) { return true; }
  bool on_comment(Text, ParseError&) { return true; }

  bool on_array_begin(ParseError& error) { return open(error); }
  bool on_array_end(size_t size, ParseError&) {
    const auto first = values_.end() - static_cast<ptrdiff_t>(size);
    Json::Array items(std::make_move_iterator(first), std::make_move_iterator(values_.end()));
    values_.erase(first, values_.end());
    return close(std::move(items));
  }

  bool on_object_begin(ParseError& error) { return open(error); }
  bool on_object_end(size_t size, ParseError&) {
    const auto first = values_.end() - static_cast<ptrdiff_t>(2 * size);
    Json::Object members;
    members.reserve(size);
    boost::unordered_flat_map<std::string_view, Json*, StringHash> index;
    for (auto key = first; key != values_.end(); key += 2) {
      if (Json* earlier = find_earlier(members, index, key->as_string())) {
        *earlier = std::move(key[1]);
        continue;
      }
      members.push_back({std::move(key->as_string()), std::move(key[1])});
      if (size > kLongestScan) index.emplace(members.back().key, &members.back().value);
    }
    values_.erase(first, values_.end());
    return close(std::move(members));
  }

  bool on_key_part(Text part, size_t, ParseError&) { return keep(part); }
  bool on_key(Text last, size_t, ParseError& error) { return push(joined(last), error); }
  bool on_string_part(Text part, size_t, ParseError&) { return keep(part); }
  bool on_string(Text last, size_t, ParseError& error) { return push(joined(last), error); }
  bool on_number_part(Text part, ParseError&) { return keep(part); }
  bool on_int64(int64_t, Text last, ParseError& error) {
    return push(Json::Number{joined(last)}, error);
  }
  bool on_uint64(uint64_t, Text last, ParseError& error) {
    return push(Json::Number{joined(last)}, error);
  }
  bool on_double(double, Text last, ParseError& error) {
    return push(Json::Number{joined(last)}, error);
  }
  bool on_bool(bool value, ParseError& error) { return push(value, error); }
  bool on_null(ParseError& error) { return push(Json(), error); }

 private:
  static constexpr size_t kLongestScan = 16;

  static Json* find_earlier(Json::Object& members, const auto& index, std::string_view key) {
    if (!index.empty()) {
      const auto found = index.find(key);
      return found == index.end() ? nullptr : found->second;
    }
    for (Json::Member& member : members)
      if (member.key == key) return &member.value;
    return nullptr;
  }

  bool keep(Text part) {
    parts_.append(part.data(), part.size());
    return true;
  }

  std::string joined(Text last) {
    if (parts_.empty()) return {last.data(), last.size()};
    keep(last);
    return std::exchange(parts_, {});
  }

  bool push(auto&& value, ParseError& error) {
    values_.emplace_back(std::forward<decltype(value)>(value)).set_token(++tokens_);
    return within_limit(error);
  }

  bool open(ParseError& error) {
    open_tokens_.push_back(++tokens_);
    return within_limit(error);
  }

  bool within_limit(ParseError& error) const {
    if (tokens_ <= most_tokens_) return true;
    error = boost::json::error::array_too_large;
    return false;
  }

  bool close(auto&& container) {
    values_.emplace_back(std::forward<decltype(container)>(container))
        .set_token(open_tokens_.back());
    open_tokens_.pop_back();
    return true;
  }

  const size_t most_tokens_;
  std::vector<Json> values_;
  std::vector<uint32_t> open_tokens_;
  std::string parts_;
  uint32_t tokens_ = 0;
};

std::string explain(const ParseError& error, std::string_view text, size_t offset,
                    const JsonSyntax& syntax) {
  using Cause = boost::json::error;
  if (error == Cause::too_deep)
    return fmt::format("the JSON is nested deeper than the limit of {} levels", syntax.max_depth);
  if (error == Cause::array_too_large)
    return fmt::format("the JSON has more keys and values than the limit of {}; split it up",
                       syntax.most_tokens);
  if (!is_utf8(text) || text.find('\0') != std::string_view::npos)
    return "the text is not UTF-8; save it as UTF-8";
  if (trim(text).empty()) return "expected JSON, but the text is empty";
  if (error == Cause::incomplete || offset >= text.size())
    return "the JSON ends early; a closing bracket or quote is missing";
  if (error == Cause::extra_data) return "text follows the end of the JSON; remove it";
  if (error != Cause::syntax) return fmt::format("invalid JSON: {}", error.message());
  const std::string_view rest = text.substr(offset);
  if ((rest[0] == '}' || rest[0] == ']') && trim(text.substr(0, offset)).ends_with(','))
    return fmt::format("invalid JSON: remove the comma before this '{}'", rest[0]);
  if (rest[0] == '\'') return "invalid JSON: strings take double quotes";
  if (rest[0] == '/' && !syntax.comments) return "invalid JSON: comments are not allowed here";
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n", 1));
  return fmt::format("invalid JSON at {}", quote(utf8_prefix(line, 20)));
}

// The offset just past the comment or string that starts at `start`.
size_t skip_comment(std::string_view text, size_t start) {
  const std::string_view closer = text.substr(start).starts_with("/*") ? "*/" : "\n";
  const size_t end = text.find(closer, start + 2);
  return end == std::string_view::npos ? text.size() : end + closer.size();
}

size_t skip_string(std::string_view text, size_t start) {
  size_t next = start + 1;
  while (next < text.size() && text[next] != '"') next += text[next] == '\\' ? 2 : 1;
  return next + 1;
}

// Boost 1.81 misses the end of a comment that closes with two stars, and skips on to the next end.
std::string without_doubled_stars(std::string_view text) {
  std::string plain(text);
  for (size_t next = 0; (next = text.find_first_of("\"/", next)) != std::string_view::npos;) {
    const size_t start = next;
    next = text[start] == '"' ? skip_string(text, start) : skip_comment(text, start);
    const std::string_view skipped = text.substr(start, next - start);
    if (skipped.starts_with("/*") && skipped.substr(2).ends_with("**/")) plain[next - 3] = ' ';
  }
  return plain;
}

}  // namespace

Result<Json> parse_json(std::string_view text, const JsonSyntax& syntax) {
  text = without_byte_order_mark(text);
  std::string plain;
  if (syntax.comments && text.find("**/") != std::string_view::npos)
    text = plain = without_doubled_stars(text);
  boost::json::parse_options options;
  options.allow_comments = syntax.comments;
  options.max_depth = syntax.max_depth;
  boost::json::basic_parser<Builder> parser(options, syntax.most_tokens);
  ParseError error;
  const size_t offset = parser.write_some(false, text.data(), text.size(), error);
  if (parser.handler().complete() && syntax.trailing_text) return parser.handler().take();
  if (!error && offset < text.size()) error = boost::json::error::extra_data;
  if (!error) return parser.handler().take();
  return error_at(syntax.error_code, position_at(text, offset),
                  explain(error, text, offset, syntax));
}

JsonPositions::JsonPositions(std::string_view text) : positions_(1) {
  constexpr std::string_view kBetweenTokens = " \t\r\n,:]}";
  text = without_byte_order_mark(text);
  Position position{1, 1};
  size_t counted = 0;
  for (size_t next = text.find_first_not_of(kBetweenTokens); next < text.size();
       next = text.find_first_not_of(kBetweenTokens, next)) {
    if (text[next] == '/') {
      next = skip_comment(text, next);
      continue;
    }
    const Position step = position_at(text.substr(counted), next - counted);
    position = {position.line + step.line - 1,
                step.line > 1 ? step.column : position.column + step.column - 1};
    counted = next;
    positions_.push_back(position);
    if (text[next] == '"')
      next = skip_string(text, next);
    else if (text[next] == '{' || text[next] == '[')
      ++next;
    else
      next = text.find_first_of(" \t\r\n,]}/", next + 1);
  }
}

Position JsonPositions::of_token(uint32_t token) const {
  return token < positions_.size() ? positions_[token] : Position{};
}

}  // namespace cadastre
