# Builds against an installed Cadastre:
#   cmake -S examples -B /tmp/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build /tmp/examples
cmake_minimum_required(VERSION 3.25)
project(cadastre_examples LANGUAGES CXX)

find_package(cadastre 0.1 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RDKAFKA REQUIRED IMPORTED_TARGET rdkafka rdkafka++)

foreach(program producer consumer)
  add_executable(${program} ${program}.cc)
  target_link_libraries(${program} PRIVATE cadastre::client PkgConfig::RDKAFKA)
endforeach()
