# libcadastre, which users link as cadastre::client, and what `cmake --install` copies.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The same objects go into the program and the library. Without the flag, the compiler would not
# inline a function that another library could replace.
foreach(part base schema avro json protobuf client serde)
  set_target_properties(cadastre_${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(cadastre_${part} PRIVATE -fno-semantic-interposition)
endforeach()

# Shared, so that a user needs the development packages of none of its dependencies. The three
# folders that implement the public headers go in whole, and the linker adds what they call.
add_library(libcadastre SHARED
  $<TARGET_OBJECTS:cadastre_avro> $<TARGET_OBJECTS:cadastre_client> $<TARGET_OBJECTS:cadastre_serde>)
add_library(cadastre::client ALIAS libcadastre)
target_link_libraries(libcadastre PRIVATE cadastre_serde)
target_link_options(libcadastre PRIVATE LINKER:-Bsymbolic-functions)
target_compile_features(libcadastre PUBLIC cxx_std_20)
target_include_directories(libcadastre PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(libcadastre PROPERTIES
  OUTPUT_NAME cadastre
  EXPORT_NAME client
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cadastre)
write_basic_package_version_file(cadastreConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS cadastre COMPONENT program)
install(TARGETS libcadastre EXPORT cadastre
  LIBRARY COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/cadastre TYPE INCLUDE COMPONENT library)
install(EXPORT cadastre FILE cadastreConfig.cmake NAMESPACE cadastre::
  DESTINATION ${package_dir} COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/cadastreConfigVersion.cmake
  DESTINATION ${package_dir} COMPONENT library)
