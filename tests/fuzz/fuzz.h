#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "cadastre/result.h"

namespace cadastre::fuzz {

// An input is made of parts, with a line of three dashes between them.
class Input {
 public:
  static constexpr std::string_view kSeparator = "\n---\n";

  explicit Input(std::string_view bytes);

  // Empty past the last part.
  std::string_view operator[](size_t index) const {
    return index < parts_.size() ? parts_[index] : "";
  }
  auto begin() const { return parts_.begin(); }
  auto end() const { return parts_.end(); }

 private:
  // Each part has an allocation of its exact size, so that a read past its end is reported.
  std::vector<std::vector<char>> copies_;
  std::vector<std::string_view> parts_;
};

// These abort unless the property holds, so that libFuzzer keeps the input.
void require(bool holds, std::string_view property, std::string_view detail = {});
void require_same(std::string_view a, std::string_view b, std::string_view property);

template <typename T>
T required(Result<T> result, std::string_view property) {
  require(result.ok(), property, result ? "" : result.error().message);
  return std::move(result).value();
}

// Each has a folder of its name under seeds/.
void fuzz_avro_data(const Input& input);
void fuzz_avro_schema(const Input& input);
void fuzz_credentials(const Input& input);
void fuzz_http(const Input& input);
void fuzz_json_schema(const Input& input);
void fuzz_protobuf_data(const Input& input);
void fuzz_protobuf_schema(const Input& input);
void fuzz_registry(const Input& input);
void fuzz_text(const Input& input);

}  // namespace cadastre::fuzz
