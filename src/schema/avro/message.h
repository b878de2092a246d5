#pragma once

#include <string>
#include <string_view>

#include "schema/avro/model.h"
#include "schema/avro/wire.h"

// A Kafka message holds one encoded value, except that top-level `bytes` has no length before it.
namespace cadastre::avro {

// Turns the encoded value that begins at `start` into a message.
inline void make_message(const Type& type, std::string& bytes, size_t start = 0) {
  if (type.kind != Kind::kBytes) return;
  Input in(std::string_view(bytes).substr(start));
  if (int64_t length = 0; in.read_long(length)) bytes.erase(start, bytes.size() - start - length);
}

// The encoded value in a message. It may lie in `storage`.
inline std::string_view as_value(const Type& type, std::string_view message, std::string& storage) {
  if (type.kind != Kind::kBytes) return message;
  Output out(storage);
  out.write_bytes(message);
  out.flush();
  return storage;
}

}  // namespace cadastre::avro
