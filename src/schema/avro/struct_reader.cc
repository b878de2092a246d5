#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "base/try.h"
#include "cadastre/avro.h"
#include "schema/avro/avro_schema.h"
#include "schema/avro/binding.h"
#include "schema/avro/json_decoder.h"
#include "schema/avro/message.h"
#include "schema/avro/resolution.h"

namespace cadastre::avro {
namespace {

using detail::as;

// Reads one value into the C++ object at `to`. All choices were made when it was bound.
struct ReadStep {
  using Run = bool (*)(const ReadStep&, Input&, void* to);
  struct Member {
    Run run;
    const ReadStep* step;
    size_t offset;
    std::string_view name;
  };

  bool operator()(Input& in, void* to) const { return run(*this, in, to); }

  Run run = nullptr;
  const Resolution* resolution = nullptr;
  const Shape* shape = nullptr;
  const ReadStep* inner = nullptr;
  std::vector<const ReadStep*> branches;
  std::vector<Member> members;
  std::vector<uint64_t> enum_values;  // By the reader's symbol.
  const Resolution::FieldSource* source = nullptr;
  UnitConversion units;
  size_t number = 0;  // A choice's alternative, a vector's item size, or a decimal's scale.
};

bool read_nothing(const ReadStep&, Input&, void*) { return true; }

bool read_obstacle(const ReadStep& step, Input& in, void*) {
  return in.fail(step.resolution->obstacle);
}

bool read_skipped(const ReadStep& step, Input& in, void*) {
  return skip(*step.source->written->type, in);
}

bool read_default(const ReadStep& step, Input& in, void* to) {
  return in.read_from(step.source->default_bytes, [&] { return (*step.inner)(in, to); });
}

bool read_bool(const ReadStep&, Input& in, void* to) { return in.read_bool(as<bool>(to)); }

// By memcpy, since the object may be a `long long`, a duration or a time point.
template <typename Number>
bool store(void* to, Number number) {
  std::memcpy(to, &number, sizeof number);
  return true;
}

template <Kind kWritten, typename Number>
bool read_number(const ReadStep&, Input& in, void* to) {
  if constexpr (kWritten == Kind::kInt || kWritten == Kind::kLong) {
    int64_t number = 0;
    return (kWritten == Kind::kInt ? in.read_int(number) : in.read_long(number)) &&
           store(to, static_cast<Number>(number));
  } else {
    std::conditional_t<kWritten == Kind::kFloat, float, double> number = 0;
    return in.read_raw(number) && store(to, static_cast<Number>(number));
  }
}

template <typename Number>
ReadStep::Run number_reader(Kind written) {
  if (written == Kind::kInt) return read_number<Kind::kInt, Number>;
  if (written == Kind::kLong) return read_number<Kind::kLong, Number>;
  if (written == Kind::kFloat) return read_number<Kind::kFloat, Number>;
  return read_number<Kind::kDouble, Number>;
}

bool read_time(const ReadStep& step, Input& in, void* to) {
  int64_t count = 0;
  if (!in.read_long(count)) return false;
  const bool wide = step.shape->size == sizeof count;
  if (!step.units.apply(count) || (!wide && !std::in_range<int32_t>(count)))
    return in.fail("the time is out of the C++ type's range; use a coarser unit");
  return wide ? store(to, count) : store(to, static_cast<int32_t>(count));
}

bool read_string(const ReadStep&, Input& in, void* to) {
  std::string_view text;
  if (!in.read_string(text)) return false;
  as<std::string>(to).clear();
  as<std::string>(to).append(text);
  return true;
}

bool store_decimal(std::string_view bytes, int scale, Input& in, Decimal& decimal) {
  Int128 unscaled = !bytes.empty() && (bytes[0] & 0x80) != 0 ? -1 : 0;
  for (const unsigned char byte : bytes) {
    if (__builtin_mul_overflow(unscaled, 256, &unscaled))
      return in.fail("the decimal takes more than 128 bits; read it as std::vector<uint8_t>");
    unscaled += byte;
  }
  decimal = {unscaled, scale};
  return true;
}

bool read_binary(const ReadStep& step, Input& in, void* to) {
  const Type& type = *step.resolution->writer;
  std::string_view bytes;
  if (!(type.kind == Kind::kFixed ? in.read_fixed(type.size, bytes) : in.read_bytes(bytes)))
    return false;
  if (step.shape->form == Form::kDecimal)
    return store_decimal(bytes, static_cast<int>(step.number), in, as<Decimal>(to));
  const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
  if (step.shape->form == Form::kString)
    as<std::string>(to).assign(bytes);
  else if (step.shape->form == Form::kByteVector)
    as<std::vector<uint8_t>>(to).assign(first, first + bytes.size());
  else
    bytes.copy(static_cast<char*>(to), bytes.size());
  return true;
}

bool read_enum(const ReadStep& step, Input& in, void* to) {
  size_t symbol = 0;
  if (!step.resolution->read_symbol(in, symbol)) return false;
  std::memcpy(to, &step.enum_values[symbol], step.shape->size);
  return true;
}

bool read_union(const ReadStep& step, Input& in, void* to) {
  size_t branch = 0;
  return in.read_index(step.branches.size(), "branch", branch) && (*step.branches[branch])(in, to);
}

bool read_alternative(const ReadStep& step, Input& in, void* to) {
  return (*step.inner)(in, step.shape->prepare(to, step.number));
}

bool read_struct(const ReadStep& step, Input& in, void* to) {
  if (!in.enter() || !in.spend(step.resolution->writer->fields.size())) return false;
  for (const ReadStep::Member& member : step.members)
    if (!member.run(*member.step, in, static_cast<char*>(to) + member.offset))
      return in.in_field(member.name);
  return in.leave();
}

bool read_vector(const ReadStep& step, Input& in, void* to) {
  constexpr size_t kFirstItems = 32;
  const auto [reusable, old_items] = step.shape->contents(to);
  size_t size = reusable;
  auto* items = static_cast<char*>(const_cast<void*>(old_items));
  size_t done = 0;
  const bool ok = in.read_items([&](size_t index, size_t promised) {
    // The count may be a lie, so the vector grows only as fast as items really arrive.
    if (index == size) {
      size = std::min(promised, 2 * size + kFirstItems);
      items = static_cast<char*>(step.shape->prepare(to, size));
    }
    done = index + 1;
    return (*step.inner)(in, items + index * step.number) || in.in_item(index);
  });
  if (done != size) step.shape->prepare(to, done);
  return ok;
}

bool read_bool_vector(const ReadStep& step, Input& in, void* to) {
  auto& flags = as<std::vector<bool>>(to);
  flags.clear();
  return in.read_items([&](size_t index, size_t) {
    bool flag = false;
    if (!(*step.inner)(in, &flag)) return in.in_item(index);
    flags.push_back(flag);
    return true;
  });
}

bool read_map(const ReadStep& step, Input& in, void* to) {
  step.shape->prepare(to, 0);
  return in.read_items([&](size_t, size_t) {
    std::string_view key;
    return in.read_string(key) &&
           ((*step.inner)(in, step.shape->entry(to, key)) || in.in_entry(key));
  });
}

// Makes and owns the steps.
class ReadBinder {
 public:
  Result<const ReadStep*> bind(const Resolution& resolution, const Shape& shape) {
    if (resolution.reader_branch >= 0) return bind(*resolution.inner, shape);
    const auto [entry, is_new] = steps_.try_emplace({&resolution, &shape});
    ReadStep& step = entry->second;
    if (!is_new) return &step;
    step.resolution = &resolution;
    step.shape = &shape;
    if (!resolution.obstacle.empty()) {
      step.run = read_obstacle;
    } else if (resolution.writer->kind == Kind::kUnion) {
      step.run = read_union;
      for (const Resolution* branch : resolution.branches)
        step.branches.push_back(TRY(bind(*branch, shape)));
    } else if (suitability(shape, *resolution.reader) == 0) {
      return unsuitable(shape, *resolution.reader);
    } else {
      step.run = runner(resolution, shape);
      TRY(complete(step));
    }
    return &step;
  }

 private:
  static ReadStep::Run runner(const Resolution& resolution, const Shape& shape) {
    const Kind written = resolution.writer->kind;
    const bool wide = shape.size == 8;
    switch (shape.form) {
      case Form::kNull:
        return read_nothing;
      case Form::kBool:
        return read_bool;
      case Form::kInteger:
        return wide ? number_reader<int64_t>(written) : number_reader<int32_t>(written);
      case Form::kReal:
        return wide ? number_reader<double>(written) : number_reader<float>(written);
      case Form::kTimeOfDay:
      case Form::kTimePoint:
        return read_time;
      case Form::kEnum:
        return read_enum;
      case Form::kStruct:
        return read_struct;
      case Form::kBoolVector:
        return read_bool_vector;
      case Form::kVector:
        return read_vector;
      case Form::kMap:
        return read_map;
      case Form::kChoice:
        return read_alternative;
      default:
        return resolution.reader->kind == Kind::kString ? read_string : read_binary;
    }
  }

  Result<void> complete(ReadStep& step) {
    const Resolution& resolution = *step.resolution;
    const Shape& shape = *step.shape;
    // The number was written in the writer's unit or scale, if the writer states one.
    const Type& measured =
        suitability(shape, *resolution.writer) > 0 ? *resolution.writer : *resolution.reader;
    switch (shape.form) {
      case Form::kDecimal:
        step.number = measured.logical.scale;
        return {};
      case Form::kTimeOfDay:
      case Form::kTimePoint:
        if (&measured != resolution.writer && resolution.writer->logical.nanoseconds_per_unit != 0)
          return unsuitable(shape, *resolution.writer);
        step.units = {measured.logical.nanoseconds_per_unit, shape.nanoseconds_per_unit};
        return {};
      case Form::kEnum:
        return bind_symbols(step);
      case Form::kStruct:
        return bind_members(step);
      case Form::kBoolVector:
        step.inner = TRY(bind(*resolution.inner, detail::shape_of<bool>()));
        return {};
      case Form::kVector:
      case Form::kMap:
        step.number = shape.element().size;
        step.inner = TRY(bind(*resolution.inner, shape.element()));
        return {};
      case Form::kChoice: {
        const Type& type = *resolution.reader;
        const auto rate = [&](size_t i) { return suitability(shape.alternatives[i](), type); };
        step.number = TRY(choose_best(shape.alternatives.size(), rate, shape, type));
        step.inner = TRY(bind(resolution, shape.alternatives[step.number]()));
        return {};
      }
      default:
        return {};
    }
  }

  static Result<void> bind_symbols(ReadStep& step) {
    const Type& type = *step.resolution->reader;
    std::map<std::string_view, uint64_t> values;
    for (const Shape::Symbol& symbol : step.shape->symbols)
      values.emplace(symbol.name, symbol.bits);
    for (const std::string& symbol : type.symbols) {
      const auto value = values.find(symbol);
      if (value == values.end())
        return Error{
            ErrorCode::kInvalidSchema,
            fmt::format("the C++ enum has no value for {} of {}; add it to its avro_mapping",
                        quote(symbol), type.full_name)};
      step.enum_values.push_back(value->second);
    }
    return {};
  }

  Result<void> bind_members(ReadStep& step) {
    const Type& record = *step.resolution->reader;
    const auto members = TRY(members_by_field(*step.shape, record));
    for (const Resolution::FieldSource& source : step.resolution->fields) {
      const Shape::Member* member = source.target < 0 ? nullptr : members[source.target];
      if (!member) {
        if (!source.written) continue;
        const ReadStep& skipper = helpers_.emplace_back(ReadStep{.source = &source});
        step.members.push_back({read_skipped, &skipper, 0, source.written->name});
        continue;
      }
      const ReadStep* value = TRY(place_.in_field(
          record, member->name, [&] { return bind(*source.value, member->shape()); }));
      if (!source.written)
        value = &helpers_.emplace_back(
            ReadStep{.run = read_default, .inner = value, .source = &source});
      step.members.push_back({value->run, value, member->offset, member->name});
    }
    return {};
  }

  std::map<std::pair<const Resolution*, const Shape*>, ReadStep> steps_;
  std::deque<ReadStep> helpers_;
  BindingPlace place_;
};

}  // namespace

struct detail::ReadPlan {
  SchemaPtr writer;
  SchemaPtr reader;
  Resolver resolver;
  ReadBinder binder;
  const Resolution* resolution = nullptr;
  const ReadStep* step = nullptr;  // Null when reading JSON.
};

Result<std::shared_ptr<const detail::ReadPlan>> detail::plan_reading(SchemaPtr writer,
                                                                     SchemaPtr reader,
                                                                     const Shape* shape) {
  auto plan = std::make_shared<ReadPlan>();
  plan->writer = std::move(writer);
  plan->reader = reader ? std::move(reader) : plan->writer;
  const Type& written = *TRY(root_of(plan->writer));
  const Type& read = *TRY(root_of(plan->reader));
  // A fault in the mapping shows with the first writer, not with the first that uses that part.
  if (shape) TRY(plan->binder.bind(plan->resolver.resolve(read, read), *shape));
  plan->resolution = &plan->resolver.resolve(read, written);
  TRY(check_passable(*plan->resolution));
  if (shape) plan->step = TRY(plan->binder.bind(*plan->resolution, *shape));
  return plan;
}

Result<void> detail::read(const ReadPlan& plan, std::string_view bytes, void* value) {
  std::string storage;
  Input in(as_value(*plan.resolution->writer, bytes, storage));
  if ((*plan.step)(in, value) && in.finish()) return {};
  return in.error();
}

Result<JsonReader> JsonReader::create(SchemaPtr writer, SchemaPtr reader) {
  return JsonReader(TRY(detail::plan_reading(std::move(writer), std::move(reader), nullptr)));
}

Result<std::string> JsonReader::read(std::string_view bytes) const {
  return decode_message(*plan_->resolution, bytes);
}

}  // namespace cadastre::avro
