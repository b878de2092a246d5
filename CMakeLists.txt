cmake_minimum_required(VERSION 3.25)
project(cadastre VERSION 0.1.0 DESCRIPTION "A schema registry for Kafka" LANGUAGES CXX)

option(CADASTRE_TESTS "Build the unit tests" OFF)
option(CADASTRE_BENCH "Build the library benchmarks" OFF)
option(CADASTRE_UI "Embed the web page, which takes Node.js to build" ON)
option(CADASTRE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -g1")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Compiling a folder as one file is several times quicker, so private names are unique within a
# folder. A debug build goes file by file, which suits small edits and finds missing includes.
if(NOT DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

include(cmake/Embed.cmake)
include(cmake/Targets.cmake)

find_package(Boost 1.81 REQUIRED COMPONENTS json url)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(src/base)
add_subdirectory(src/http)
add_subdirectory(src/schema)
add_subdirectory(src/client)
add_subdirectory(src/serde)
add_subdirectory(src/store)
add_subdirectory(src/auth)
add_subdirectory(src/registry)
add_subdirectory(src/api)
add_subdirectory(src/cluster)
add_subdirectory(src/project)
add_subdirectory(src/cli)

# The sanitizers bring their own allocators.
if(NOT CADASTRE_SANITIZE)
  pkg_check_modules(JEMALLOC REQUIRED IMPORTED_TARGET jemalloc)
  target_link_libraries(cadastre PRIVATE PkgConfig::JEMALLOC)
endif()

include(cmake/Install.cmake)
add_subdirectory(packaging)

if(CADASTRE_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()

if(CADASTRE_BENCH)
  add_subdirectory(bench/avro)
  add_subdirectory(bench/protobuf)
endif()
