#pragma once

#include <memory>

#include "schema/finding.h"
#include "schema/json/rules.h"
#include "schema/json/term.h"

namespace cadastre::json_schema {

template <typename T>
class Fixpoint;

// Hears what the rules find in one pair of terms.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void differ(const Rule& rule, const Place& place) = 0;
  // The pair fits only if this inner one does.
  virtual void descend(const Place& place, const Term& writer, const Term& reader) = 0;
  // The last difference is probably due to this inner pair, which does not fit.
  virtual void blame(const Place&, const Term&, const Term&) {}
  // Nothing more is of interest.
  virtual bool done() const { return false; }
};

// What is known about the terms of one writer and one reader.
class Comparison {
 public:
  explicit Comparison(const CompareOptions& options);
  ~Comparison();

  const CompareOptions& options() const { return options_; }
  Terms& terms() { return terms_; }

  // Whether no rule finds a breaking difference in the pair or below it.
  bool fits(const Term& writer, const Term& reader);
  // Whether the two check the same in the same words, behind their references too.
  bool same(const Node* a, const Node* b);
  void apply_rules(const Term& writer, const Term& reader, Observer& observer);

  // Once this is true, answers are quick and mean nothing.
  bool exhausted() const;
  bool out_of_memory() const;
  // Counts memory that is kept elsewhere for each pair.
  void hold(size_t bytes) { bytes_held_ += bytes; }

 private:
  const CompareOptions options_;
  size_t bytes_held_ = 0;
  Terms terms_;
  std::unique_ptr<Fixpoint<Term>> fits_;
  std::unique_ptr<Fixpoint<Node>> same_;
};

// One pair, as the rules see it.
struct TermPair {
  Comparison& comparison;
  Observer& observer;
  const Term& writer;
  const Term& reader;

  bool done() const { return observer.done() || comparison.exhausted(); }
  void differ(const Rule& rule, const Place& place = {}) const { observer.differ(rule, place); }
  const Term& term(const Node& node) const { return comparison.terms().of(node); }
  void descend(const Place& place, const Node& written, const Node& read) const {
    observer.descend(place, term(written), term(read));
  }
};

// Both are of that type.
void compare_objects(const TermPair& pair);
void compare_arrays(const TermPair& pair);
// At least one is combined. False if they can only be called different types.
bool compare_combined(const TermPair& pair);
// Tells the observer which member of a union was probably meant to fit.
void blame_member(const TermPair& pair);

}  // namespace cadastre::json_schema
