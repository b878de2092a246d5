find_package(CLI11 REQUIRED)
pkg_check_modules(RDKAFKA REQUIRED IMPORTED_TARGET rdkafka)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)

add_subdirectory(serve)

file(GLOB sources CONFIGURE_DEPENDS *.cc check/*.cc manage/*.cc records/*.cc transfer/*.cc)
add_executable(cadastre ${sources})
cadastre_compile_settings(cadastre)
set_target_properties(cadastre PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(main.cc PROPERTIES
  COMPILE_DEFINITIONS CADASTRE_VERSION="${PROJECT_VERSION}")
# CLI11 takes long to compile, and need not be compiled again for each edit of a command.
set_source_files_properties(parse.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(cadastre SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
target_link_libraries(cadastre PRIVATE
  cadastre_serve
  cadastre_project
  cadastre_registry
  cadastre_serde
  cadastre_client
  cadastre_base
  CLI11::CLI11
  PkgConfig::RDKAFKA)
