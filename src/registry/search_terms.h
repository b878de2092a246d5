#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace cadastre::registry {

// Numbers short texts, and finds those that contain a word. Schemas repeat their field names,
// types and docs, so a search reads far less here than it would in the schemas.
class SearchTerms {
 public:
  using Id = uint32_t;

  // Texts that differ only in ASCII case get one id.
  Id add(std::string_view text);
  size_t size() const { return ends_.size(); }

  // For each id, a bit for each of up to eight lower-case words that its text contains.
  std::vector<uint8_t> containing(std::span<const std::string> words) const;

 private:
  std::string_view text_of(Id id) const;

  // Each text is followed by a space, which no word has.
  std::string texts_;
  std::vector<size_t> ends_;
  std::unordered_map<size_t, Id> by_hash_;
};

}  // namespace cadastre::registry
