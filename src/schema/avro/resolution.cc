#include "schema/avro/resolution.h"

#include <fmt/core.h>

#include <unordered_set>

#include "schema/avro/json_encoder.h"
#include "schema/avro/matching.h"

namespace cadastre::avro {
namespace {

bool skip_fields(const Type& record, Input& in) {
  if (!in.enter() || !in.spend(record.fields.size())) return false;
  for (const Field& field : record.fields)
    if (!skip(*field.type, in)) return in.in_field(field.name);
  return in.leave();
}

}  // namespace

bool Resolution::unknown_symbol(Input& in, size_t symbol) const {
  return in.fail(fmt::format("the reader's enum {} has no symbol {} and no default",
                             reader->full_name, quote(writer->symbols[symbol])));
}

const Resolution& Resolver::resolve(const Type& reader, const Type& writer) {
  const Resolution* root = find_or_queue(reader, writer);
  while (!unfilled_.empty()) {
    Resolution& next = *unfilled_.back();
    unfilled_.pop_back();
    fill(next);
  }
  return *root;
}

Resolution* Resolver::find_or_queue(const Type& reader, const Type& writer) {
  const auto [entry, is_new] = resolutions_.try_emplace({&reader, &writer});
  Resolution& resolution = entry->second;
  if (is_new) {
    resolution.reader = &reader;
    resolution.writer = &writer;
    unfilled_.push_back(&resolution);
  }
  return &resolution;
}

bool Resolver::afford(Resolution& resolution, size_t bytes) const {
  if (!afford_ || afford_(bytes)) return true;
  resolution.obstacle = "resolving the schemas was given up";
  return false;
}

void Resolver::fill(Resolution& resolution) {
  const Type& reader = *resolution.reader;
  const Type& writer = *resolution.writer;
  const size_t members = writer.fields.size() + writer.symbols.size() + writer.branches.size();
  if (!afford(resolution, sizeof resolution + members * sizeof(Resolution::FieldSource))) return;
  const auto cannot_read = [&] {
    resolution.obstacle = fmt::format("the reader expects {}, but the data holds {}",
                                      describe(reader), describe(writer));
  };
  if (writer.kind == Kind::kUnion) {
    for (const Type* branch : writer.branches)
      resolution.branches.push_back(find_or_queue(reader, *branch));
  } else if (reader.kind == Kind::kUnion) {
    resolution.reader_branch = best_branch(reader, writer);
    if (resolution.reader_branch < 0) return cannot_read();
    resolution.inner = find_or_queue(*reader.branches[resolution.reader_branch], writer);
  } else if (reader.kind != writer.kind) {
    if (!promotes(writer.kind, reader.kind)) cannot_read();
  } else if (reader.is_named() && !names_match(reader, writer)) {
    cannot_read();
  } else if (reader.size != writer.size) {
    resolution.obstacle =
        fmt::format("the reader expects {} bytes, but the data holds {}", reader.size, writer.size);
  } else if (reader.element) {
    resolution.inner = find_or_queue(*reader.element, *writer.element);
  } else if (reader.kind == Kind::kRecord) {
    fill_record(resolution);
  } else {
    const int fallback = reader.default_symbol ? reader.index.find(*reader.default_symbol) : -1;
    for (const std::string& symbol : writer.symbols) {
      const int position = reader.index.find(symbol);
      resolution.symbols.push_back(position >= 0 ? position : fallback);
    }
  }
}

void Resolver::fill_record(Resolution& resolution) {
  const Type& reader = *resolution.reader;
  const Type& writer = *resolution.writer;
  std::vector<Resolution::FieldSource>& sources = resolution.fields;
  for (const Field& field : writer.fields) sources.push_back({.written = &field});
  // A field that a name claims is not there for an alias to claim.
  for (auto& source : sources) source.target = reader.index.find(source.written->name);
  for (int target = 0; target < std::ssize(reader.fields); ++target) {
    const Field& field = reader.fields[target];
    const int position = match_field(field, writer).position;
    if (position >= 0 && (sources[position].target < 0 || sources[position].target == target)) {
      sources[position].target = target;
      sources[position].value = find_or_queue(*field.type, *writer.fields[position].type);
      continue;
    }
    Result<std::string> bytes = Error{ErrorCode::kInvalidData, "it has no default"};
    if (field.default_value) bytes = encode_default(field);
    if (!bytes) {
      resolution.obstacle = fmt::format("the data holds no value for the reader's field {}: {}",
                                        quote(field.name), bytes.error().message);
      return;
    }
    if (!afford(resolution, bytes->size())) return;
    sources.push_back(
        {target, find_or_queue(*field.type, *field.type), nullptr, *std::move(bytes)});
  }
  for (int expected = 0; const auto& source : sources)
    if (source.target >= 0 && source.target != expected++) resolution.in_reader_order = false;
}

Result<void> check_passable(const Resolution& root) {
  std::vector<std::pair<const Resolution*, std::string>> waiting = {{&root, ""}};
  std::unordered_set<const Resolution*> seen;
  while (!waiting.empty()) {
    const auto [resolution, place] = std::move(waiting.back());
    waiting.pop_back();
    if (!resolution->obstacle.empty())
      return Error{ErrorCode::kIncompatibleSchema, place + resolution->obstacle};
    if (resolution->reader_branch >= 0) waiting.emplace_back(resolution->inner, place);
    for (const auto& source : resolution->fields)
      if (source.value && seen.insert(source.value).second)
        waiting.emplace_back(source.value,
                             fmt::format("{}.{}: ", resolution->reader->full_name,
                                         resolution->reader->fields[source.target].name));
  }
  return {};
}

bool skip(const Type& type, Input& in) {
  int64_t number = 0;
  size_t branch = 0;
  std::string_view bytes;
  switch (type.kind) {
    case Kind::kNull:
      return true;
    case Kind::kBoolean:
      return in.read_fixed(1, bytes);
    case Kind::kInt:
    case Kind::kLong:
    case Kind::kEnum:
      return in.read_long(number);
    case Kind::kFloat:
      return in.read_fixed(sizeof(float), bytes);
    case Kind::kDouble:
      return in.read_fixed(sizeof(double), bytes);
    case Kind::kBytes:
    case Kind::kString:
      return in.read_bytes(bytes);
    case Kind::kFixed:
      return in.read_fixed(type.size, bytes);
    case Kind::kUnion:
      return in.read_index(type.branches.size(), "branch", branch) &&
             skip(*type.branches[branch], in);
    case Kind::kRecord:
      return skip_fields(type, in);
    default:
      return in.read_items([&](size_t, size_t) {
        return (type.kind != Kind::kMap || in.read_bytes(bytes)) && skip(*type.element, in);
      });
  }
}

}  // namespace cadastre::avro
