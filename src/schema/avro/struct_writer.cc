#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "base/try.h"
#include "cadastre/avro.h"
#include "schema/avro/avro_schema.h"
#include "schema/avro/binding.h"
#include "schema/avro/json_encoder.h"
#include "schema/avro/message.h"

namespace cadastre::avro {
namespace {

using detail::as;

// Writes the C++ object at `from`. All choices were made when it was bound.
struct WriteStep {
  using Run = bool (*)(const WriteStep&, Output&, const void* from);
  struct Member {
    const WriteStep* step;
    size_t offset;
    std::string_view name;
  };

  bool operator()(Output& out, const void* from) const;

  Run run = nullptr;
  const Type* type = nullptr;
  const Shape* shape = nullptr;
  const WriteStep* inner = nullptr;
  std::vector<const WriteStep*> alternatives;
  std::vector<Member> members;
  std::vector<std::pair<uint64_t, int>> symbols;  // Each enum value with its symbol, sorted.
  std::string default_bytes;
  UnitConversion units;
  size_t number = 0;  // A union's branch, or a vector's item size.
};

// By memcpy, since the object may be a `long long`, a duration or a time point.
template <typename Number>
Number load(const void* from) {
  Number number{};
  std::memcpy(&number, from, sizeof number);
  return number;
}

bool write_nothing(const WriteStep&, Output&, const void*) { return true; }

bool write_default(const WriteStep& step, Output& out, const void*) {
  out.write_fixed(step.default_bytes);
  return true;
}

template <typename Held, typename Written>
bool write_raw(const WriteStep&, Output& out, const void* from) {
  out.write_raw(static_cast<Written>(load<Held>(from)));
  return true;
}

template <typename Integer>
bool write_integer(const WriteStep&, Output& out, const void* from) {
  out.write_long(load<Integer>(from));
  return true;
}

// A time, or an int64_t that stands for an int.
bool write_converted(const WriteStep& step, Output& out, const void* from) {
  const int64_t held = step.shape->size == 8 ? load<int64_t>(from) : load<int32_t>(from);
  int64_t count = held;
  if (!step.units.apply(count) || (step.type->kind == Kind::kInt && !std::in_range<int32_t>(count)))
    return out.fail(fmt::format("{} is out of the range of {}", held, describe(*step.type)));
  out.write_long(count);
  return true;
}

inline bool write_string(const WriteStep&, Output& out, const void* from) {
  return out.write_string(as<std::string>(from));
}

bool write_sized(const Type& type, Output& out, std::string_view bytes) {
  if (type.kind != Kind::kFixed)
    out.write_count(bytes.size());
  else if (bytes.size() != type.size)
    return out.fail(
        fmt::format("{} takes {} bytes, not {}", type.full_name, type.size, bytes.size()));
  out.write_fixed(bytes);
  return true;
}

bool write_binary(const WriteStep& step, Output& out, const void* from) {
  if (step.shape->form == Form::kString) return write_sized(*step.type, out, as<std::string>(from));
  if (step.shape->form == Form::kByteArray)
    return write_sized(*step.type, out, {static_cast<const char*>(from), step.shape->size});
  const auto& bytes = as<std::vector<uint8_t>>(from);
  return write_sized(*step.type, out, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// The unscaled value at the type's scale; empty if digits would be lost or there are too many.
std::optional<Int128> rescaled(Decimal decimal, const Logical& logical) {
  auto [unscaled, scale] = decimal;
  for (; unscaled != 0 && scale < logical.scale; ++scale)
    if (__builtin_mul_overflow(unscaled, 10, &unscaled)) return std::nullopt;
  for (; unscaled != 0 && scale > logical.scale; --scale, unscaled /= 10)
    if (unscaled % 10 != 0) return std::nullopt;
  Int128 limit = 1;
  for (int digits = 0; digits < logical.precision; ++digits)
    if (__builtin_mul_overflow(limit, 10, &limit)) return unscaled;
  if (unscaled >= limit || unscaled <= -limit) return std::nullopt;
  return unscaled;
}

bool write_decimal(const WriteStep& step, Output& out, const void* from) {
  const std::optional<Int128> unscaled = rescaled(as<Decimal>(from), step.type->logical);
  if (!unscaled)
    return out.fail(fmt::format("the decimal has more digits than {} holds; round it first",
                                describe(*step.type)));
  const Int128 sign = *unscaled < 0 ? -1 : 0;
  size_t size = 1;
  while (*unscaled >> (8 * size - 1) != sign) ++size;
  std::string bytes(std::max(size, step.type->size), static_cast<char>(sign));
  for (size_t i = 0; i < size; ++i)
    bytes[bytes.size() - 1 - i] = static_cast<char>(*unscaled >> 8 * i);
  return write_sized(*step.type, out, bytes);
}

bool write_enum(const WriteStep& step, Output& out, const void* from) {
  uint64_t bits = 0;
  if (step.shape->size == sizeof(uint32_t))
    bits = load<uint32_t>(from);
  else
    std::memcpy(&bits, from, step.shape->size);
  const auto found = std::ranges::lower_bound(step.symbols, std::pair(bits, 0));
  if (found == step.symbols.end() || found->first != bits)
    return out.fail(
        fmt::format("the enum value {} has no symbol in {}", bits, step.type->full_name));
  out.write_long(found->second);
  return true;
}

// Strings and numbers make up most records, and are cheaper to write than to call through a
// pointer.
[[gnu::always_inline]] inline bool WriteStep::operator()(Output& out, const void* from) const {
  if (run == write_string) return write_string(*this, out, from);
  if (run == write_integer<int32_t>) return write_integer<int32_t>(*this, out, from);
  if (run == write_integer<int64_t>) return write_integer<int64_t>(*this, out, from);
  if (run == write_raw<double, double>) return write_raw<double, double>(*this, out, from);
  return run(*this, out, from);
}

inline bool write_branch(const WriteStep& step, Output& out, const void* from) {
  out.write_count(step.number);
  return (*step.inner)(out, from);
}

bool write_choice(const WriteStep& step, Output& out, const void* from) {
  const auto [alternative, value] = step.shape->contents(from);
  const WriteStep& chosen = *step.alternatives[alternative];
  return chosen.run == write_branch ? write_branch(chosen, out, value) : chosen(out, value);
}

bool write_struct(const WriteStep& step, Output& out, const void* from) {
  if (!out.enter()) return false;
  for (const WriteStep::Member& member : step.members)
    if (!(*member.step)(out, static_cast<const char*>(from) + member.offset))
      return out.in_field(member.name);
  return out.leave();
}

bool write_vector(const WriteStep& step, Output& out, const void* from) {
  const Shape::Contents items = step.shape->contents(from);
  return out.write_block(items.number, [&] {
    for (size_t i = 0; i < items.number; ++i)
      if (!(*step.inner)(out, static_cast<const char*>(items.data) + i * step.number))
        return out.in_item(i);
    return true;
  });
}

bool write_bool_vector(const WriteStep&, Output& out, const void* from) {
  const auto& flags = as<std::vector<bool>>(from);
  return out.write_block(flags.size(), [&] {
    for (const bool flag : flags) out.write_raw(flag);
    return true;
  });
}

bool write_map(const WriteStep& step, Output& out, const void* from) {
  using Context = std::pair<const WriteStep&, Output&>;
  Context context(*step.inner, out);
  const auto write_entry = [](void* context, std::string_view key, const void* value) {
    const auto& [inner, out] = as<Context>(context);
    return (out.write_string(key) && inner(out, value)) || out.in_entry(key);
  };
  return out.write_block(step.shape->contents(from).number,
                         [&] { return step.shape->each_entry(from, &context, write_entry); });
}

// Makes and owns the steps.
class WriteBinder {
 public:
  Result<const WriteStep*> bind(const Type& type, const Shape& shape) {
    const auto [entry, is_new] = steps_.try_emplace({&type, &shape});
    WriteStep& step = entry->second;
    if (!is_new) return &step;
    step.type = &type;
    step.shape = &shape;
    if (shape.form == Form::kChoice) {
      step.run = write_choice;
      for (const Shape::Ref alternative : shape.alternatives)
        step.alternatives.push_back(TRY(bind(type, alternative())));
    } else if (type.kind == Kind::kUnion) {
      step.run = write_branch;
      const auto rate = [&](size_t i) { return suitability(shape, *type.branches[i]); };
      step.number = TRY(choose_best(type.branches.size(), rate, shape, type));
      step.inner = TRY(bind(*type.branches[step.number], shape));
    } else if (suitability(shape, type) == 0) {
      return unsuitable(shape, type);
    } else {
      step.run = runner(type, shape);
      TRY(complete(step));
    }
    return &step;
  }

 private:
  static WriteStep::Run runner(const Type& type, const Shape& shape) {
    switch (shape.form) {
      case Form::kNull:
        return write_nothing;
      case Form::kBool:
        return write_raw<bool, bool>;
      case Form::kInteger:
        if (shape.size == sizeof(int32_t)) return write_integer<int32_t>;
        return type.kind == Kind::kLong ? write_integer<int64_t> : write_converted;
      case Form::kReal:
        if (shape.size == sizeof(float)) return write_raw<float, float>;
        return type.kind == Kind::kDouble ? write_raw<double, double> : write_raw<double, float>;
      case Form::kDecimal:
        return write_decimal;
      case Form::kTimeOfDay:
      case Form::kTimePoint:
        return write_converted;
      case Form::kEnum:
        return write_enum;
      case Form::kStruct:
        return write_struct;
      case Form::kBoolVector:
        return write_bool_vector;
      case Form::kVector:
        return write_vector;
      case Form::kMap:
        return write_map;
      default:
        return type.kind == Kind::kString ? write_string : write_binary;
    }
  }

  Result<void> complete(WriteStep& step) {
    const Type& type = *step.type;
    const Shape& shape = *step.shape;
    if (shape.form == Form::kStruct) return bind_members(step);
    if (shape.nanoseconds_per_unit != 0)
      step.units = {shape.nanoseconds_per_unit, type.logical.nanoseconds_per_unit};
    for (const Shape::Symbol& symbol : shape.symbols)
      if (const int position = type.index.find(symbol.name); position >= 0)
        step.symbols.emplace_back(symbol.bits, position);
    std::ranges::sort(step.symbols);
    if (shape.element) {
      step.number = shape.element().size;
      step.inner = TRY(bind(*type.element, shape.element()));
    }
    return {};
  }

  Result<void> bind_members(WriteStep& step) {
    const Type& record = *step.type;
    const auto members = TRY(members_by_field(*step.shape, record));
    for (size_t i = 0; i < members.size(); ++i) {
      const Field& field = record.fields[i];
      const WriteStep* value = TRY(place_.in_field(record, field.name, [&] {
        return members[i] ? bind(*field.type, members[i]->shape()) : bind_default(field);
      }));
      step.members.push_back({value, members[i] ? members[i]->offset : 0, field.name});
    }
    return {};
  }

  Result<const WriteStep*> bind_default(const Field& field) {
    if (!field.default_value)
      return Error{ErrorCode::kInvalidSchema,
                   "no member is mapped to this field, and it has no default; add it to the "
                   "struct's avro_mapping"};
    std::string bytes = TRY(encode_default(field));
    return &defaults_.emplace_back(
        WriteStep{.run = write_default, .default_bytes = std::move(bytes)});
  }

  std::map<std::pair<const Type*, const Shape*>, WriteStep> steps_;
  std::deque<WriteStep> defaults_;
  BindingPlace place_;
};

}  // namespace

struct detail::WritePlan {
  SchemaPtr schema;
  WriteBinder binder;
  const WriteStep* step = nullptr;
};

Result<std::shared_ptr<const detail::WritePlan>> detail::plan_writing(SchemaPtr schema,
                                                                      const Shape& shape) {
  auto plan = std::make_shared<WritePlan>();
  plan->schema = std::move(schema);
  const Type& root = *TRY(root_of(plan->schema));
  plan->step = TRY(plan->binder.bind(root, shape));
  return plan;
}

Result<void> detail::write(const WritePlan& plan, const void* value, std::string& out) {
  const size_t start = out.size();
  Output output(out);
  if (!(*plan.step)(output, value)) {
    out.resize(start);
    return output.error();
  }
  output.flush();
  make_message(*plan.step->type, out, start);
  return {};
}

}  // namespace cadastre::avro
