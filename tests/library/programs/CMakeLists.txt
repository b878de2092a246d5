# Built by the tests against the installed package.
cmake_minimum_required(VERSION 3.25)
project(cadastre_library_tests LANGUAGES CXX)

find_package(cadastre REQUIRED)
find_package(Protobuf REQUIRED)

# A user's shared library, such as a plugin, must be able to link the client.
add_library(relays SHARED relays.cc post/address.proto post/parcel.proto post/place.proto)
protobuf_generate(TARGET relays)
target_include_directories(relays PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(relays PUBLIC cadastre::client PRIVATE protobuf::libprotobuf)

add_executable(driver driver.cc)
target_link_libraries(driver PRIVATE relays)
