#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/dynamic_message.h>

#include <memory>

#include "cadastre/result.h"
#include "schema/protobuf/model.h"

namespace cadastre::proto {

// A file and all that it reaches, loaded into libprotobuf. Safe to use from any thread.
class Pool {
 public:
  // Fails, as kInvalidSchema, on what libprotobuf refuses.
  static Result<std::unique_ptr<Pool>> load(const File& file);

  // `message` is of the file or one that it reaches. Null if another file has taken its path.
  const google::protobuf::Message* prototype(const Message& message) const;

 private:
  google::protobuf::DescriptorPool pool_;
  mutable google::protobuf::DynamicMessageFactory factory_{&pool_};
};

}  // namespace cadastre::proto
