# Instruments everything as CADASTRE_SANITIZE says. Any report ends the program with a failure.

if(CADASTRE_SANITIZE STREQUAL address)
  # One build serves the unit tests and the fuzzer, which steers by the coverage counters.
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  set(without_coverage -fno-sanitize=fuzzer-no-link)
elseif(CADASTRE_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "CADASTRE_SANITIZE is \"${CADASTRE_SANITIZE}\". Use address or thread.")
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "CADASTRE_SANITIZE needs clang: add -DCMAKE_CXX_COMPILER=clang++-16.")
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG")
add_compile_options(${sanitizers} -fno-omit-frame-pointer)
add_link_options(${sanitizers})
# An index past the end of a string_view or a span often stays within allocated memory.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

if(CADASTRE_SANITIZE STREQUAL thread)
  add_library(thread_sanitizer OBJECT ${PROJECT_SOURCE_DIR}/tests/support/thread_sanitizer.cc)
  set_target_properties(thread_sanitizer PROPERTIES POSITION_INDEPENDENT_CODE ON)
  link_libraries($<BUILD_INTERFACE:$<TARGET_OBJECTS:thread_sanitizer>>)
endif()
