find_package(benchmark REQUIRED)
pkg_check_modules(AVRO_C REQUIRED IMPORTED_TARGET avro-c)

add_executable(avro_bench avro_bench.cc)
cadastre_compile_settings(avro_bench)
target_link_libraries(avro_bench PRIVATE cadastre_avro benchmark::benchmark PkgConfig::AVRO_C)
set_target_properties(avro_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
