// Changing random bytes rarely leaves a text that parses. So most mutations here put one word,
// string or bracketed group in the place of another of its kind.

#include <cctype>
#include <random>
#include <string>

#include "fuzz.h"

extern "C" size_t LLVMFuzzerMutate(char* data, size_t size, size_t max_size);

namespace cadastre::fuzz {
namespace {

using Random = std::minstd_rand;

enum class Shape { kWord, kNumber, kKey, kValue, kItem, kPart };
constexpr int kShapes = 6;

bool is_word_character(unsigned char c) { return std::isalnum(c) || c == '_'; }

// An item is a member, an element or a statement, with the mark that ends it.
std::vector<std::string_view> pieces_of(std::string_view text, Shape shape) {
  std::vector<std::string_view> pieces;
  const char* const last = text.data() + text.size();
  const auto add = [&](Shape found, const char* begin, const char* end) {
    if (found == shape) pieces.emplace_back(begin, end - begin);
  };
  struct Group {
    const char* begin;
    const char* item;
  };
  std::vector<Group> open = {{text.data(), text.data()}};
  for (const char* next = text.data(); next != last;) {
    const char* const begin = next++;
    if (*begin == '"') {
      while (next != last && *next++ != '"') continue;
      add(next != last && *next == ':' ? Shape::kKey : Shape::kValue, begin, next);
    } else if (is_word_character(*begin)) {
      while (next != last && is_word_character(*next)) ++next;
      add(*begin <= '9' ? Shape::kNumber : Shape::kWord, begin, next);
    } else if (*begin == '{' || *begin == '[') {
      open.push_back({begin, next});
    } else if ((*begin == '}' || *begin == ']') && open.size() > 1) {
      add(Shape::kValue, open.back().begin, next);
      open.pop_back();
    } else if (*begin == ',' || *begin == ';' || *begin == '\n') {
      add(Shape::kItem, open.back().item, next);
      open.back().item = next;
    }
  }
  for (size_t begin = 0; shape == Shape::kPart && begin < text.size();) {
    pieces.push_back(text.substr(begin, text.find(Input::kSeparator, begin) - begin));
    begin += pieces.back().size() + Input::kSeparator.size();
  }
  return pieces;
}

// Gives the size of what it wrote to `out`, or 0 if it found nothing to change.
size_t graft(std::string_view text, std::string_view donor, char* out, size_t max_size,
             Random& random) {
  const auto shape = static_cast<Shape>(random() % kShapes);
  const std::vector<std::string_view> places = pieces_of(text, shape);
  const std::vector<std::string_view> grafts = pieces_of(donor, shape);
  if (places.empty() || grafts.empty()) return 0;
  const std::string_view place = places[random() % places.size()];
  std::string piece(grafts[random() % grafts.size()]);
  if (shape == Shape::kItem && random() % 2 == 0) piece = random() % 2 ? piece.append(place) : "";
  return std::string(text)
      .replace(place.data() - text.data(), place.size(), piece)
      .copy(out, max_size);
}

// What lies at the edges of the ranges that parsers and decoders deal with.
constexpr std::string_view kEdges = R"(
  0 1 2 127 128 255 256 19000 65536 536870911 536870912 2147483647 2147483648 4294967295 4294967296
  9007199254740993 9223372036854775807 9223372036854775808 18446744073709551615 1e400 1e18 0x7f 017
  18446744073709551616 null true false max inf nan "" "." "a.b" "#" "\u0000" "\u00ff" "\ud83d\ude00"
  "NaN" "-Infinity" {} [] [[]] [null] [-1] [0.5] [-0.0] [1e-400] [-9223372036854775808])";

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t max_size, unsigned seed) {
  Random random(seed);
  const std::string_view text(data, size);
  const size_t grafted =
      random() % 2 ? graft(text, random() % 3 ? text : kEdges, data, max_size, random) : 0;
  return grafted > 0 ? grafted : LLVMFuzzerMutate(data, size, max_size);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const char* data, size_t size, const char* donor,
                                            size_t donor_size, char* out, size_t max_size,
                                            unsigned seed) {
  Random random(seed);
  return graft({data, size}, {donor, donor_size}, out, max_size, random);
}

}  // namespace cadastre::fuzz
