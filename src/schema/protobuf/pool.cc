#include "schema/protobuf/pool.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/try.h"
#include "schema/protobuf/symbols.h"
#include "schema/protobuf/to_descriptor.h"

namespace cadastre::proto {
namespace {

namespace pb = google::protobuf;

// With a collector, libprotobuf logs neither errors nor warnings.
struct FirstError : pb::DescriptorPool::ErrorCollector {
  void AddError(const std::string&, const std::string& element, const pb::Message*, ErrorLocation,
                const std::string& message) override {
    if (text.empty()) text = fmt::format("{}: {}", element, message);
  }
  std::string text;
};

// libprotobuf makes a message's prototype by recursion through its singular fields.
constexpr size_t kMostChainedMessages = 5000;
// It also compares each range of a message or an enum with each member and each other range.
constexpr size_t kMostRangeChecks = 50'000'000;

// Finds, before libprotobuf starts, what would overflow its stack or keep it busy for minutes.
class LoadCost {
 public:
  void add(const File& file) {
    add_enums(file);
    for_each_message(file, [&](const Message& message) {
      add_enums(message);
      add_ranges(count_of(message.reserved) + count_of(message.extension_ranges),
                 message.fields.size());
      for (const Field& field : message.fields) {
        const Message* inner = field.form == Form::kGroup ? field.body.get() : field.type.message;
        if (!inner || field.repeated()) continue;
        holders_.insert(&message);
        held_.insert(inner);
      }
    });
  }

  Result<void> check() const {
    const size_t chained =
        std::ranges::count_if(holders_, [&](const Message* link) { return held_.contains(link); });
    if (chained > kMostChainedMessages)
      return Error{
          ErrorCode::kInvalidSchema,
          fmt::format("libprotobuf cannot load the schema: more messages than the limit of "
                      "{} both hold a message and are held by one; split the schema",
                      kMostChainedMessages)};
    if (range_checks_ > kMostRangeChecks)
      return Error{ErrorCode::kInvalidSchema,
                   "libprotobuf cannot load the schema: it has too many reserved and extension "
                   "ranges; join them"};
    return {};
  }

 private:
  static size_t count_of(const std::vector<Ranges>& statements) {
    size_t count = 0;
    for (const Ranges& ranges : statements) count += ranges.items.size();
    return count;
  }

  void add_ranges(size_t ranges, size_t members) { range_checks_ += ranges * (ranges + members); }

  void add_enums(const Scope& scope) {
    for (const Enum& enumeration : scope.enums)
      add_ranges(count_of(enumeration.reserved), enumeration.values.size());
  }

  std::unordered_set<const Message*> holders_;
  std::unordered_set<const Message*> held_;
  size_t range_checks_ = 0;
};

class Loader {
 public:
  Loader(const File& root, pb::DescriptorPool& pool) : pool_(pool) {
    for (const Reference& reference : reachable_references(root))
      waiting_.emplace(reference.path, reference.file.get());
  }

  std::string unused_path() const {
    std::string path = "default";
    while (waiting_.contains(path)) path += '_';
    return path;
  }

  Result<void> load(const File& file, const std::string& path, bool is_root) {
    for (const Reference& reference : file.references)
      if (const auto next = waiting_.extract(reference.path))
        TRY(load(*next.mapped(), next.key(), false));
    pb::FileDescriptorProto proto;
    TRY(to_descriptor(file, proto));
    proto.set_name(path);
    FirstError error;
    if (pool_.BuildFileCollectingErrors(proto, &error)) return {};
    return Error{ErrorCode::kInvalidSchema, fmt::format("libprotobuf refuses {}: {}",
                                                        is_root ? "the schema" : path, error.text)};
  }

 private:
  pb::DescriptorPool& pool_;
  std::map<std::string, const File*> waiting_;
};

}  // namespace

Result<std::unique_ptr<Pool>> Pool::load(const File& file) {
  LoadCost cost;
  cost.add(file);
  for (const Reference& reference : reachable_references(file)) cost.add(*reference.file);
  TRY(cost.check());

  const pb::LogSilencer silence;
  auto pool = std::make_unique<Pool>();
  Loader loader(file, pool->pool_);
  TRY(loader.load(file, loader.unused_path(), true));
  return pool;
}

const pb::Message* Pool::prototype(const Message& message) const {
  const pb::Descriptor* descriptor = pool_.FindMessageTypeByName(message.full_name);
  return descriptor ? factory_.GetPrototype(descriptor) : nullptr;
}

}  // namespace cadastre::proto
