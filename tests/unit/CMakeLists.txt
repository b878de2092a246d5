find_package(GTest REQUIRED)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# So that clang-tidy finds it.
add_library(linted_only OBJECT EXCLUDE_FROM_ALL ../support/thread_sanitizer.cc)
