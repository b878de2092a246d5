#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A .proto file as it was written. Members marked "linked" are set by link(), and point into this
// file or its references: moving a definition after that leaves them dangling.
namespace cadastre::proto {

constexpr int kMaxFieldNumber = 536870911;

struct Place {
  uint32_t offset = 0;
  int line = 0;
};

// An option's value.
struct Value {
  // A word is a number, a boolean or an enum constant, spelled as it was written.
  enum class Kind : uint8_t { kWord, kString, kList, kMessage };
  Kind kind = Kind::kWord;
  std::string text;  // A string's bytes are unescaped.
  std::vector<Value> items;
  std::string key;  // Of a member of a message.
  // A message that stands for a step of a name such as `(a).b.c`, so others may add to it.
  bool partial = false;
};

// A field's `default` and `json_name` are options here too.
struct Option {
  std::string name;  // With its parentheses.
  Value value;
};
using Options = std::vector<Option>;

// The numbers are those of FieldDescriptorProto::Type.
enum class Scalar : uint8_t {
  kNone = 0,
  kDouble = 1,
  kFloat = 2,
  kInt64 = 3,
  kUint64 = 4,
  kInt32 = 5,
  kFixed64 = 6,
  kFixed32 = 7,
  kBool = 8,
  kString = 9,
  kBytes = 12,
  kUint32 = 13,
  kSfixed32 = 15,
  kSfixed64 = 16,
  kSint32 = 17,
  kSint64 = 18,
};

Scalar scalar_named(std::string_view name);
std::string_view name_of(Scalar scalar);
bool is_map_key(Scalar scalar);
inline bool is_text(Scalar scalar) { return scalar == Scalar::kString || scalar == Scalar::kBytes; }

enum class Label : uint8_t { kNone, kOptional, kRequired, kRepeated };
std::string_view name_of(Label label);

struct Message;
struct Enum;
struct File;

struct TypeName {
  std::string name;
  Place place;
  Scalar scalar = Scalar::kNone;
  const Message* message = nullptr;   // Linked.
  const Enum* enumeration = nullptr;  // Linked.

  // With a leading dot if it is linked; else as written.
  std::string absolute() const;
};

// How a field, and the message that it may bring with it, is written.
enum class Form : uint8_t { kPlain, kMap, kGroup };

struct Field {
  std::string name;
  Place place;
  int number = 0;
  int oneof = -1;  // Index into the message's oneofs.
  Label label = Label::kNone;
  Form form = Form::kPlain;
  TypeName type;
  Options options;
  // A group's message, or a map's entry with the fields `key` and `value`.
  std::unique_ptr<Message> body;

  bool repeated() const { return label == Label::kRepeated || form == Form::kMap; }
  // Null unless this is a linked map, in either spelling.
  const Message* map_entry() const;
  // `map<K, V>` for a map, else the type's name.
  std::string written_type() const;
  // For people: with the label, and a map as a map however it is spelled.
  std::string described_type() const;
};

struct Oneof {
  std::string name;
  Place place;
  Options options;
};

// A `reserved` or `extensions` statement.
struct Ranges {
  struct Item {
    int first = 0;
    int last = 0;  // Inclusive.
    bool written_with_to = false;
    std::optional<std::string> name;  // Instead of numbers.
  };
  std::vector<Item> items;
  Options options;
};

struct Extend {
  TypeName target;
  std::vector<Field> fields;
};

struct Definition {
  std::string name;
  Place place;
  Options options;
  std::vector<Ranges> reserved;
  std::string full_name;       // Linked.
  const File* file = nullptr;  // Linked.

  // The full name without the package.
  std::string_view local_name() const;
};

struct EnumValue {
  std::string name;
  Place place;
  int number = 0;
  Options options;
};

struct Enum : Definition {
  std::vector<EnumValue> values;
};

// What both a file and a message can hold.
struct Scope {
  std::vector<Message> messages;
  std::vector<Enum> enums;
  std::vector<Extend> extends;
};

struct Message : Definition, Scope {
  Form form = Form::kPlain;
  bool is_map_entry = false;
  std::vector<Field> fields;  // Members of oneofs and groups included.
  std::vector<Oneof> oneofs;
  std::vector<Ranges> extension_ranges;
};

struct Rpc {
  std::string name;
  TypeName request;
  TypeName response;
  bool request_streams = false;
  bool response_streams = false;
  Options options;
};

struct Service {
  std::string name;
  Place place;
  Options options;
  std::vector<Rpc> rpcs;
};

struct Import {
  std::string path;
  bool is_public = false;
  int line = 0;
};

// A type or an extension that a file defines.
struct Symbol {
  std::string_view full_name;
  const File* file = nullptr;
  const Message* message = nullptr;
  const Enum* enumeration = nullptr;
  const Field* extension = nullptr;
  const TypeName* extended = nullptr;
};

// A linked file under the path that imports it.
struct Reference {
  std::string path;
  std::shared_ptr<const File> file;
};

struct File : Scope {
  std::string syntax;  // Empty when the file does not say.
  std::string package;
  Place package_place;
  std::vector<Import> imports;
  Options options;
  std::vector<Service> services;

  std::vector<Symbol> symbols;              // Linked.
  std::deque<std::string> extension_names;  // Linked: owns the full names of extensions.
  std::vector<Reference> references;        // Linked: the files that it imports or uses.

  bool is_proto3() const { return syntax == "proto3"; }
};

std::string qualified(std::string_view scope, std::string_view name);
// `saved_cards` gives `SavedCardsEntry`.
std::string map_entry_name(std::string_view field_name);

// The members of each oneof of `message`.
std::vector<std::vector<const Field*>> oneof_members(const Message& message);

// The messages directly in a file or message, in the order that message indexes count: those that
// are declared, then groups, then the entries of `map` fields.
std::vector<const Message*> indexed_messages(const File& file);
std::vector<const Message*> indexed_messages(const Message& message);

// Visits groups and map entries too. A message comes before those within it, which the visitor may
// still rearrange. `scope` is the enclosing message's full name, or the package.
void for_each_message(File& file,
                      const std::function<void(Message&, std::string_view scope)>& visit);
void for_each_message(const File& file, const std::function<void(const Message&)>& visit);

// Visits the file and every message, with the name under which what they hold is defined.
void for_each_scope(File& file, const std::function<void(Scope&, std::string_view name)>& visit);

// Where a list of options stands.
struct OptionSite {
  std::string_view type;  // Such as "FieldOptions".
  std::string_view scope;
};
void for_each_option_list(File& file, const std::function<void(Options&, OptionSite)>& visit);

// Visits every use of a type that is not a scalar. `in_map` is true for a map's value.
void for_each_type_name(
    File& file, const std::function<void(TypeName&, std::string_view scope, bool in_map)>& visit);

// Tells in logarithmic time what `reserved` statements cover.
class Reservations {
 public:
  explicit Reservations(const std::vector<Ranges>& statements);
  bool covers(int number) const;
  bool covers(std::string_view name) const;

 private:
  std::vector<std::pair<int, int>> ranges_;  // Each start, and the furthest end so far.
  std::vector<std::string_view> names_;
};

}  // namespace cadastre::proto
