#include "schema/protobuf/pool.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.pb.h>

#include <map>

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
