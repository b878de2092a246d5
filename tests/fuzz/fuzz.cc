#include "fuzz.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <cstdlib>
#include <map>

namespace cadastre::fuzz {
namespace {

using FuzzTarget = void (*)(const Input&);

FuzzTarget chosen_target() {
  const std::map<std::string_view, FuzzTarget> targets = {
      {"avro_data", fuzz_avro_data},
      {"avro_schema", fuzz_avro_schema},
      {"credentials", fuzz_credentials},
      {"http", fuzz_http},
      {"json_schema", fuzz_json_schema},
      {"protobuf_data", fuzz_protobuf_data},
      {"protobuf_schema", fuzz_protobuf_schema},
      {"registry", fuzz_registry},
      {"text", fuzz_text},
  };
  const char* name = std::getenv("FUZZ_TARGET");
  if (const auto found = targets.find(name ? name : ""); found != targets.end())
    return found->second;
  fmt::print(stderr, "Set FUZZ_TARGET to one of:");
  for (const auto& target : targets) fmt::print(stderr, " {}", target.first);
  fmt::print(stderr, "\n");
  std::exit(2);
}

FuzzTarget target_to_run = nullptr;

}  // namespace

Input::Input(std::string_view bytes) {
  while (true) {
    const std::string_view part = bytes.substr(0, bytes.find(kSeparator));
    const std::vector<char>& copy = copies_.emplace_back(part.begin(), part.end());
    parts_.emplace_back(copy.data(), copy.size());
    if (part.size() == bytes.size()) return;
    bytes.remove_prefix(part.size() + kSeparator.size());
  }
}

void require(bool holds, std::string_view property, std::string_view detail) {
  if (holds) return;
  fmt::print(stderr, "Broken property: {}\n{}\n", property, detail);
  std::abort();
}

void require_same(std::string_view a, std::string_view b, std::string_view property) {
  if (a != b) require(false, property, fmt::format("{}\ndiffers from\n{}", a, b));
}

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  spdlog::set_level(spdlog::level::err);
  target_to_run = chosen_target();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  target_to_run(Input({data, size}));
  return 0;
}

}  // namespace cadastre::fuzz
