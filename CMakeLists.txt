cmake_minimum_required(VERSION 3.25)
project(cadastre VERSION 0.1.0 DESCRIPTION "A schema registry for Kafka" LANGUAGES CXX)

option(CADASTRE_TESTS "Build the unit tests" OFF)
option(CADASTRE_BENCH "Build the library benchmarks" OFF)
option(CADASTRE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -g1")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Targets.cmake)

find_package(Boost 1.81 REQUIRED COMPONENTS json url)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(src/base)
add_subdirectory(src/schema)
add_subdirectory(src/store)
add_subdirectory(src/cli)

if(CADASTRE_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
