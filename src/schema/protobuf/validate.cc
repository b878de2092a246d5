#include "schema/protobuf/validate.h"

#include <fmt/core.h>

#include "base/json.h"
#include "schema/protobuf/index.h"
#include "schema/protobuf/scanner.h"

namespace cadastre::proto {
namespace {

class Validator {
 public:
  // Of all faults, the one that comes first in the text.
  Result<void> result(std::string_view source) const {
    if (cause_.empty()) return {};
    return invalid_at(source, place_, cause_);
  }

  void resolved(const File& file, const TypeName& type) {
    fault(type.place, [&] {
      std::string cause = fmt::format(
          "the type \"{}\" is not defined; define it, or add a reference to the file that does",
          type.name);
      const Index<Reference, std::string_view> references(file.references, &Reference::path);
      for (const Import& import : file.imports)
        if (!references.find(import.path))
          return cause + fmt::format(" (no reference is named {})", quote(import.path));
      return cause;
    });
  }

  template <typename Item>
  void distinct_names(const std::vector<Item>& items, std::string_view what) {
    if (items.size() < 2) return;
    const auto names = by_name(items);
    for (const Item& item : items)
      if (names.find(item.name) != &item) repeated_name(item.place, what, item.name);
  }

  void distinct_types(const Scope& scope) {
    distinct_names(scope.messages, "type");
    distinct_names(scope.enums, "type");
    if (scope.enums.empty()) return;
    const auto messages = by_name(scope.messages);
    for (const Enum& enumeration : scope.enums)
      if (messages.find(enumeration.name))
        repeated_name(enumeration.place, "type", enumeration.name);
  }

  void enums(const Scope& scope) {
    for (const Enum& enumeration : scope.enums) {
      distinct_names(enumeration.values, "enum value");
      unreserved(enumeration, enumeration.values, "enum value");
    }
  }

  void fields(const Message& message) {
    distinct_names(message.fields, "field");
    unreserved(message, message.fields, "field");
    const auto numbers = by_number(message.fields);
    for (const Field& field : message.fields) {
      const Field* first = numbers.find(field.number);
      if (first == &field) continue;
      fault(field.place, [&] {
        return fmt::format(
            "field \"{}\" has the number {}, as \"{}\" does; give it an unused number", field.name,
            field.number, first->name);
      });
    }
  }

 private:
  void unreserved(const Definition& owner, const auto& members, std::string_view what) {
    if (owner.reserved.empty()) return;
    const Reservations reserved(owner.reserved);
    for (const auto& member : members) {
      const bool by_its_number = reserved.covers(member.number);
      if (!by_its_number && !reserved.covers(member.name)) continue;
      fault(member.place, [&] {
        return fmt::format("{} \"{}\" = {} uses a {} that \"{}\" has reserved; choose another",
                           what, member.name, member.number, by_its_number ? "number" : "name",
                           owner.name);
      });
    }
  }

  void repeated_name(Place place, std::string_view what, std::string_view name) {
    fault(place, [&] {
      return fmt::format("the {} \"{}\" is defined twice; rename or remove one", what, name);
    });
  }

  void fault(Place place, const std::function<std::string()>& describe) {
    if (!cause_.empty() && place_.offset <= place.offset) return;
    place_ = place;
    cause_ = describe();
  }

  Place place_;
  std::string cause_;
};

}  // namespace

Result<void> validate(const File& file, std::span<const Unresolved> unresolved,
                      std::string_view source, Strictness strictness) {
  if (strictness == Strictness::kStored) return {};
  Validator check;
  // Confluent does not look at the value type of a map.
  const TypeName* first = nullptr;
  for (const auto& [type, in_map] : unresolved)
    if (!in_map && (!first || type->place.offset < first->place.offset)) first = type;
  if (first) check.resolved(file, *first);
  check.distinct_types(file);
  check.distinct_names(file.services, "service");
  if (strictness == Strictness::kNew) {
    check.enums(file);
    for_each_message(file, [&](const Message& message) {
      check.distinct_types(message);
      check.enums(message);
      check.fields(message);
    });
  }
  return check.result(source);
}

}  // namespace cadastre::proto
