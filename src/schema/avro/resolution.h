#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "schema/avro/model.h"
#include "schema/avro/wire.h"

namespace cadastre::avro {

// How data of a writer's type becomes a value of a reader's type.
struct Resolution {
  struct FieldSource {
    // The reader's field that takes the value; -1 skips it.
    int target = -1;
    // Null if it is skipped.
    const Resolution* value = nullptr;
    // The writer's field, or null if the value is the reader's default.
    const Field* written = nullptr;
    std::string default_bytes;
  };

  const Type* reader = nullptr;
  const Type* writer = nullptr;
  // If set, no data can be read. That is an error only once some data comes this way.
  std::string obstacle;

  std::vector<const Resolution*> branches;  // For each branch of the writer's union.
  int reader_branch = -1;                   // When only the reader's type is a union.
  const Resolution* inner = nullptr;        // That branch, or the element of an array or map.
  std::vector<int> symbols;                 // The reader's symbol for each of the writer's, or -1.
  std::vector<FieldSource> fields;          // The writer's fields in order, then the defaults.
  bool in_reader_order = true;

  // Reads the writer's symbol, and gives the reader's.
  bool read_symbol(Input& in, size_t& symbol) const {
    if (!in.read_index(symbols.size(), "symbol", symbol)) return false;
    if (symbols[symbol] < 0) return unknown_symbol(in, symbol);
    symbol = symbols[symbol];
    return true;
  }

 private:
  bool unknown_symbol(Input& in, size_t symbol) const;
};

// Makes and owns resolutions, each pair once.
class Resolver {
 public:
  // Is asked before each step, with the bytes that it will take. A no becomes an obstacle.
  using Afford = std::function<bool(size_t bytes)>;

  explicit Resolver(Afford afford = nullptr) : afford_(std::move(afford)) {}

  const Resolution& resolve(const Type& reader, const Type& writer);

 private:
  Resolution* find_or_queue(const Type& reader, const Type& writer);
  bool afford(Resolution& resolution, size_t bytes) const;
  void fill(Resolution& resolution);
  void fill_record(Resolution& resolution);

  Afford afford_;
  std::map<std::pair<const Type*, const Type*>, Resolution> resolutions_;
  std::vector<Resolution*> unfilled_;
};

// An error if an obstacle lies where every message must pass: outside unions, arrays and maps.
Result<void> check_passable(const Resolution& root);

bool skip(const Type& type, Input& in);

}  // namespace cadastre::avro
