cadastre_library(api cadastre_auth cadastre_cluster cadastre_http cadastre_registry cadastre_schema cadastre_base
  spdlog::spdlog)
set_source_files_properties(about.cc PROPERTIES
  COMPILE_DEFINITIONS CADASTRE_VERSION="${PROJECT_VERSION}")
cadastre_embed(cadastre_api openapi ${CMAKE_CURRENT_SOURCE_DIR}/openapi.json)
