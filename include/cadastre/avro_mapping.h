#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// How C++ types stand for Avro types. Declare each struct and enum once, in its own namespace:
//
//   inline void avro_mapping(cadastre::avro::Fields<Order>& fields) {
//     fields.add("id", &Order::id).add("state", &Order::state);
//   }
//   inline void avro_mapping(cadastre::avro::Symbols<State>& symbols) {
//     symbols.add("OPEN", State::kOpen).add("PAID", State::kPaid);
//   }
//
// docs/avro.md lists the standard types that need no declaration.
namespace cadastre::avro {

__extension__ using Int128 = __int128;

// The number `unscaled` / 10^`scale`, of up to 38 digits.
struct Decimal {
  Int128 unscaled = 0;
  int scale = 0;

  bool operator==(const Decimal&) const = default;
};

namespace detail {

// The layout of a C++ type, which lets the library's compiled code read and write it.
struct Shape {
  enum class Form {
    kNull,
    kBool,
    kInteger,
    kReal,
    kString,
    kByteVector,
    kByteArray,
    kDecimal,
    kTimeOfDay,
    kTimePoint,
    kEnum,
    kStruct,
    kBoolVector,
    kVector,
    kMap,
    kChoice,
  };
  // Shapes name each other by function, so that a type can contain itself.
  using Ref = const Shape& (*)();
  struct Member {
    std::string name;
    size_t offset;
    Ref shape;
  };
  struct Symbol {
    std::string name;
    uint64_t bits;
  };
  // A vector's size and data, or a choice's alternative and its value.
  struct Contents {
    size_t number;
    const void* data;
  };
  using Visit = bool (*)(void* context, std::string_view key, const void* value);

  Form form;
  size_t size;
  int64_t nanoseconds_per_unit = 0;
  std::string name = {};
  std::vector<Member> members = {};
  std::vector<Symbol> symbols = {};
  std::vector<Ref> alternatives = {};
  Ref element = nullptr;

  Contents (*contents)(const void* object) = nullptr;
  // Resizes a vector, empties a map, or switches a choice. Gives the data or the value.
  void* (*prepare)(void* object, size_t number) = nullptr;
  void* (*entry)(void* map, std::string_view key) = nullptr;
  bool (*each_entry)(const void* map, void* context, Visit visit) = nullptr;
};

template <typename T>
const Shape& shape_of();

}  // namespace detail

// The members of a struct, by the names of the record's fields. T is default-constructible.
template <typename T>
class Fields {
 public:
  explicit Fields(detail::Shape& shape) : shape_(shape) {}

  template <typename Member, typename Owner>
  Fields& add(std::string name, Member Owner::*member) {
    const auto offset = reinterpret_cast<const char*>(std::addressof(*sample_.*member)) -
                        reinterpret_cast<const char*>(sample_.get());
    shape_.members.push_back(
        {std::move(name), static_cast<size_t>(offset), detail::shape_of<Member>});
    return *this;
  }

  // The record's short or full name. Needed only where the fields do not tell the branches of a
  // union apart.
  Fields& named(std::string name) {
    shape_.name = std::move(name);
    return *this;
  }

 private:
  detail::Shape& shape_;
  std::unique_ptr<T> sample_ = std::make_unique<T>();
};

// The values of a C++ enum, by the symbols of the Avro enum.
template <typename T>
class Symbols {
 public:
  explicit Symbols(detail::Shape& shape) : shape_(shape) {}

  Symbols& add(std::string name, T value) {
    shape_.symbols.push_back({std::move(name), static_cast<std::make_unsigned_t<T>>(value)});
    return *this;
  }

 private:
  detail::Shape& shape_;
};

namespace detail {

template <typename T>
T& as(void* object) {
  return *static_cast<T*>(object);
}
template <typename T>
const T& as(const void* object) {
  return *static_cast<const T*>(object);
}

// Each overload describes the type that its argument points to.

template <typename T>
Shape outline(T*) {
  using Form = Shape::Form;
  constexpr bool kIsWord = sizeof(T) == 4 || sizeof(T) == 8;
  Shape shape{Form::kStruct, sizeof(T)};
  if constexpr (std::same_as<T, std::monostate>) {
    shape.form = Form::kNull;
  } else if constexpr (std::same_as<T, bool>) {
    shape.form = Form::kBool;
  } else if constexpr (std::is_arithmetic_v<T>) {
    static_assert(std::is_signed_v<T> && kIsWord, "use int32_t, int64_t, float or double");
    shape.form = std::is_integral_v<T> ? Form::kInteger : Form::kReal;
  } else if constexpr (std::same_as<T, std::string>) {
    shape.form = Form::kString;
  } else if constexpr (std::same_as<T, std::vector<uint8_t>>) {
    shape.form = Form::kByteVector;
  } else if constexpr (std::same_as<T, std::vector<bool>>) {
    shape.form = Form::kBoolVector;
  } else if constexpr (std::same_as<T, Decimal>) {
    shape.form = Form::kDecimal;
  } else {
    std::conditional_t<std::is_enum_v<T>, Symbols<T>, Fields<T>> mapping(shape);
    static_assert(
        requires { avro_mapping(mapping); },
        "declare avro_mapping(Fields<T>&) or avro_mapping(Symbols<T>&) in the type's namespace");
    avro_mapping(mapping);
    if (std::is_enum_v<T>) shape.form = Form::kEnum;
  }
  return shape;
}

template <size_t kSize>
Shape outline(std::array<uint8_t, kSize>*) {
  return {Shape::Form::kByteArray, kSize};
}

template <std::signed_integral Count, typename Period>
Shape outline(std::chrono::duration<Count, Period>*) {
  static_assert(sizeof(Count) == 4 || sizeof(Count) == 8);
  const std::chrono::nanoseconds unit = std::chrono::duration<Count, Period>(1);
  return {Shape::Form::kTimeOfDay, sizeof(Count), unit.count()};
}

template <typename Clock, typename Duration>
Shape outline(std::chrono::time_point<Clock, Duration>*) {
  static_assert(
      std::same_as<Clock, std::chrono::system_clock> || std::same_as<Clock, std::chrono::local_t>,
      "use std::chrono::sys_time or local_time, which count from 1970");
  Shape shape = outline(static_cast<Duration*>(nullptr));
  shape.form = Shape::Form::kTimePoint;
  return shape;
}

template <typename T>
  requires(!std::same_as<T, uint8_t> && !std::same_as<T, bool>)
Shape outline(std::vector<T>*) {
  Shape shape{Shape::Form::kVector, sizeof(std::vector<T>)};
  shape.element = shape_of<T>;
  shape.contents = [](const void* object) {
    const auto& items = as<std::vector<T>>(object);
    return Shape::Contents{items.size(), items.data()};
  };
  shape.prepare = [](void* object, size_t size) -> void* {
    auto& items = as<std::vector<T>>(object);
    items.resize(size);
    return items.data();
  };
  return shape;
}

template <typename Map>
  requires std::same_as<typename Map::key_type, std::string>
Shape outline(Map*) {
  Shape shape{Shape::Form::kMap, sizeof(Map)};
  shape.element = shape_of<typename Map::mapped_type>;
  shape.contents = [](const void* map) { return Shape::Contents{as<Map>(map).size(), map}; };
  shape.prepare = [](void* map, size_t) {
    as<Map>(map).clear();
    return map;
  };
  shape.entry = [](void* map, std::string_view key) -> void* {
    return &as<Map>(map).try_emplace(as<Map>(map).end(), std::string(key))->second;
  };
  shape.each_entry = [](const void* map, void* context, Shape::Visit visit) {
    for (const auto& [key, value] : as<Map>(map))
      if (!visit(context, key, &value)) return false;
    return true;
  };
  return shape;
}

template <typename Holder, typename T>
Shape outline_nullable() {
  Shape shape{Shape::Form::kChoice, sizeof(Holder)};
  shape.alternatives = {shape_of<std::monostate>, shape_of<T>};
  shape.contents = [](const void* object) {
    const Holder& holder = as<Holder>(object);
    return holder ? Shape::Contents{1, &*holder} : Shape::Contents{0, object};
  };
  shape.prepare = [](void* object, size_t alternative) -> void* {
    Holder& holder = as<Holder>(object);
    if (alternative == 0) {
      holder.reset();
      return object;
    }
    if constexpr (std::same_as<Holder, std::unique_ptr<T>>)
      return holder ? holder.get() : (holder = std::make_unique<T>()).get();
    else
      return holder ? &*holder : &holder.emplace();
  };
  return shape;
}

template <typename T>
Shape outline(std::optional<T>*) {
  return outline_nullable<std::optional<T>, T>();
}

template <typename T>
Shape outline(std::unique_ptr<T>*) {
  return outline_nullable<std::unique_ptr<T>, T>();
}

template <size_t kIndex = 0, typename Variant>
void* switch_to(Variant& variant, size_t index) {
  if constexpr (kIndex + 1 < std::variant_size_v<Variant>)
    if (index != kIndex) return switch_to<kIndex + 1>(variant, index);
  auto* held = std::get_if<kIndex>(&variant);
  return held ? held : &variant.template emplace<kIndex>();
}

template <typename... Ts>
Shape outline(std::variant<Ts...>*) {
  using Variant = std::variant<Ts...>;
  Shape shape{Shape::Form::kChoice, sizeof(Variant)};
  shape.alternatives = {shape_of<Ts>...};
  shape.contents = [](const void* object) {
    const Variant& variant = as<Variant>(object);
    return Shape::Contents{
        variant.index(),
        std::visit([](const auto& held) -> const void* { return &held; }, variant)};
  };
  shape.prepare = [](void* object, size_t index) { return switch_to(as<Variant>(object), index); };
  return shape;
}

template <typename T>
const Shape& shape_of() {
  static const Shape kShape = detail::outline(static_cast<T*>(nullptr));
  return kShape;
}

}  // namespace detail
}  // namespace cadastre::avro
