# The man page and the Debian package. The component `service` goes only into the package.

add_custom_command(OUTPUT cadastre.1.gz
  COMMAND cadastre manual > cadastre.1
  COMMAND gzip -9nf cadastre.1
  DEPENDS cadastre)
add_custom_target(manual ALL DEPENDS cadastre.1.gz)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cadastre.1.gz
  DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright COMPONENT program)
install(FILES cadastre.service DESTINATION /lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)
install(FILES cadastre.toml DESTINATION /etc/cadastre COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Cadastre maintainers")
set(CPACK_PACKAGE_DESCRIPTION
  "Holds Avro, Protobuf and JSON schemas behind Confluent's REST API, and\nrefuses changes that would break consumers.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL program service)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
include(CPack)
