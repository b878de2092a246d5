file(GLOB sources CONFIGURE_DEPENDS *.cc)
# Other builds declare the targets too, so that clang-tidy finds them.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${sources})
cadastre_compile_settings(fuzz_targets)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
# Only the product's own branches should steer the fuzzer.
target_compile_options(fuzz_targets PRIVATE -O0 ${without_coverage})
target_link_libraries(fuzz_targets PRIVATE
  cadastre_api cadastre_project cadastre_store OpenSSL::Crypto spdlog::spdlog)
if(NOT CADASTRE_SANITIZE STREQUAL address)
  return()
endif()

add_executable(fuzz)
target_link_libraries(fuzz PRIVATE fuzz_targets)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(test_programs fuzz)

file(GLOB folders CONFIGURE_DEPENDS seeds/*)
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME target)
  add_test(NAME seeds_${target} COMMAND fuzz -runs=0 ${folder})
  set_tests_properties(seeds_${target} PROPERTIES ENVIRONMENT FUZZ_TARGET=${target})
endforeach()
