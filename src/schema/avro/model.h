#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "schema/allowance.h"

// Avro types as a graph. Named types may form cycles, and chains far longer than any one text is
// deep, so whatever follows names needs a work list or a depth limit.
namespace cadastre::avro {

enum class Kind : uint8_t {
  kNull,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kBytes,
  kString,
  kRecord,
  kEnum,
  kFixed,
  kArray,
  kMap,
  kUnion,
};

std::string_view keyword_of(Kind kind);
std::optional<Kind> kind_of(std::string_view keyword);
inline bool is_primitive(Kind kind) { return kind <= Kind::kString; }

// Finds positions by name. It refers to the names, which must stay where they are.
class NameIndex {
 public:
  using Entry = std::pair<std::string_view, int>;

  void reserve(size_t count) { entries_.reserve(count); }
  void add(std::string_view name, int position) { entries_.emplace_back(name, position); }
  // Call after the last add(). Gives an entry that repeats an earlier name, if there is one.
  const Entry* finish();

  std::span<const Entry> find_all(std::string_view name) const;
  // -1 if absent.
  int find(std::string_view name) const;

 private:
  std::vector<Entry> entries_;
};

// What named types and fields can carry besides their structure.
struct Annotated {
  std::optional<std::string> doc;
  std::vector<std::string> aliases;  // Full names, for a type.
  Json::Object props;
  uint32_t token = 0;  // Where it is in the source text.
};

struct Type;

struct Field : Annotated {
  std::string name;
  const Type* type = nullptr;
  std::optional<Json> default_value;
  std::string_view order;  // Empty for ascending.
  uint32_t type_token = 0;
};

// A `logicalType` that is well formed and stands on a type that can carry it.
struct Logical {
  enum class Family : uint8_t { kNone, kDecimal, kDate, kTime, kTimestamp, kOther };
  Family family = Family::kNone;
  std::string_view name;
  int precision = 0;
  int scale = 0;
  int64_t nanoseconds_per_unit = 0;  // Zero unless it is a date, time or timestamp.

  bool operator==(const Logical&) const = default;
};

struct Document;

struct Type : Annotated {
  Kind kind = Kind::kNull;
  bool is_error = false;
  const Document* document = nullptr;  // Null for a bare primitive, which all schemas share.
  std::string full_name;
  Logical logical;

  std::vector<Field> fields;
  int fields_without_default = 0;
  std::vector<std::string> symbols;
  std::optional<std::string> default_symbol;
  size_t size = 0;
  const Type* element = nullptr;  // Of an array or a map.
  std::vector<const Type*> branches;

  NameIndex index;        // Of the fields, the symbols, or the branches by label().
  NameIndex other_names;  // Of a union's named branches, by short name and by alias.

  bool is_named() const { return kind >= Kind::kRecord && kind <= Kind::kFixed; }
  std::string_view short_name() const;
  std::string_view name_space() const;
  // The full name, or else the keyword: what the JSON encoding calls a union branch.
  std::string_view label() const { return is_named() ? full_name : keyword_of(kind); }
};

// The types that one schema text defines.
struct Document {
  const Type* root = nullptr;
  std::vector<std::unique_ptr<Type>> types;
  std::vector<const Type*> named;  // In order, without those that a dependency also defines.
  Allowance allowance;
};

const Type& bare_primitive(Kind kind);
std::string_view short_name_of(std::string_view full_name);
std::string_view name_space_of(std::string_view full_name);
const Json* find_prop(const Json::Object& props, std::string_view key);
Logical logical_type_of(const Type& type);

// A short description for people, such as "array<shop.Line>" or "null | long (date)".
std::string describe(const Type& type);

struct PairHash {
  template <typename A, typename B>
  size_t operator()(const std::pair<A*, B*>& pair) const {
    return std::hash<A*>{}(pair.first) * 1000003 + std::hash<B*>{}(pair.second);
  }
};

}  // namespace cadastre::avro
