# Every folder is one target, made of the .cc files directly in it.

function(cadastre_compile_settings target)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CADASTRE_WERROR}>:-Werror>)
  # g++ 12 reports these falsely inside std::string, std::optional and std::variant.
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
  # It takes a source that a unity file includes for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# cadastre_library(NAME LIBRARY...) makes the static library cadastre_NAME.
function(cadastre_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_library(cadastre_${name} STATIC ${sources})
  cadastre_compile_settings(cadastre_${name})
  target_link_libraries(cadastre_${name} PRIVATE ${ARGN})
endfunction()

# cadastre_test(NAME LIBRARY...) makes the GoogleTest program build/tests/NAME_test.
function(cadastre_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_test ${sources})
  cadastre_compile_settings(${name}_test)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
  # Test bodies are large and run once: optimizing them costs more than it saves.
  target_compile_options(${name}_test PRIVATE -O0 ${without_coverage})
  target_link_libraries(${name}_test PRIVATE ${ARGN} cadastre_base GTest::gtest_main)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(test_programs ${name}_test)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
