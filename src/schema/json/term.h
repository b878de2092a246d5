#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "schema/json/node.h"

namespace cadastre::json_schema {

// A keyword of a schema, or one entry in its value.
struct Place {
  Keyword keyword = Keyword::kNone;
  std::string_view name = {};
  size_t index = 0;
};

// What a comparison sees of a schema: one kind of check, or a combination of members. A node with
// several kinds of keywords is an `allOf` of them, and a list of types is an `anyOf`.
struct Term {
  enum class Kind { kAnything, kNothing, kTyped, kEnum, kConst, kNot, kIf, kMissing, kCombined };

  struct Member {
    const Term* term;
    // Has no keyword if the text does not spell the combination out.
    Place place;
    // Equal for members that are written alike.
    uint64_t digest;
  };

  // References have been followed.
  const Node* node = nullptr;
  Kind kind = Kind::kAnything;
  // Of kTyped: one type.
  Types types = kAnyType;
  // Of kCombined: kAllOf or kAnyOf or kOneOf; kType for a list of types; kNone for mixed keywords.
  Keyword combiner = Keyword::kNone;
  // It stands for only some of the node's keywords.
  bool is_part = false;
  // Without repeats. Read them through Terms::members().
  mutable std::vector<Member> members;

  bool is_combined() const { return kind == Kind::kCombined; }
  // kAllOf, kAnyOf or kOneOf.
  Keyword operation() const;
  // An integer and a number are of one kind.
  bool is_kind_of(const Term& other) const;
  // Likely to be equal for two versions of one member of a union, and to differ between members.
  uint64_t signature() const;
  // "string", "an enum".
  std::string describe() const;
};

// Makes terms as they are needed, and owns them.
class Terms {
 public:
  const Term& of(const Node& node);
  const std::vector<Term::Member>& members(const Term& combined);

 private:
  const Term& make(const Node& node);

  std::deque<Term> terms_;
  std::unordered_map<const Node*, const Term*> by_node_;
};

}  // namespace cadastre::json_schema
