find_package(benchmark REQUIRED)

add_executable(protobuf_bench protobuf_bench.cc order.proto)
protobuf_generate(TARGET protobuf_bench)
cadastre_compile_settings(protobuf_bench)
target_include_directories(protobuf_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
target_include_directories(protobuf_bench SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(protobuf_bench PRIVATE
  cadastre::client benchmark::benchmark protobuf::libprotobuf)
set_target_properties(protobuf_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
