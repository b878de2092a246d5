#include "registry/search_terms.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace cadastre::registry {

SearchTerms::Id SearchTerms::add(std::string_view text) {
  const std::string lower = to_lower(text);
  const auto [known, is_new] = by_hash_.try_emplace(StringHash{}(lower), size());
  // Two texts with one hash cost only a second copy.
  if (!is_new && text_of(known->second) == lower) return known->second;
  texts_.append(lower) += ' ';
  ends_.push_back(texts_.size());
  return static_cast<Id>(size() - 1);
}

std::string_view SearchTerms::text_of(Id id) const {
  const size_t start = id == 0 ? 0 : ends_[id - 1];
  return std::string_view(texts_).substr(start, ends_[id] - start - 1);
}

std::vector<uint8_t> SearchTerms::containing(std::span<const std::string> words) const {
  std::vector<uint8_t> bits(size());
  for (size_t word = 0; word < words.size(); ++word) {
    auto end = ends_.begin();
    for (size_t start = 0; start < texts_.size(); start = *end) {
      // Unlike find(), this takes linear time for every word.
      const void* found = memmem(texts_.data() + start, texts_.size() - start, words[word].data(),
                                 words[word].size());
      if (!found) break;
      const size_t place = static_cast<const char*>(found) - texts_.data();
      end = std::find_if(end, ends_.end(), [&](size_t other) { return other > place; });
      bits[end - ends_.begin()] |= 1U << word;
    }
  }
  return bits;
}

}  // namespace cadastre::registry
