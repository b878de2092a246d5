cadastre_library(api cadastre_auth cadastre_cluster cadastre_http cadastre_registry cadastre_schema cadastre_base
  spdlog::spdlog)
set_source_files_properties(about.cc PROPERTIES
  COMPILE_DEFINITIONS CADASTRE_VERSION="${PROJECT_VERSION}")
cadastre_embed(cadastre_api openapi ${CMAKE_CURRENT_SOURCE_DIR}/openapi.json)

# For the framing of messages that the web page decodes.
target_link_libraries(cadastre_api PRIVATE cadastre_serde)
set_source_files_properties(ui.cc PROPERTIES
  COMPILE_DEFINITIONS CADASTRE_UI=$<BOOL:${CADASTRE_UI}>)
if(CADASTRE_UI)
  include(${PROJECT_SOURCE_DIR}/cmake/Page.cmake)
  cadastre_embed_page(cadastre_api)
endif()
