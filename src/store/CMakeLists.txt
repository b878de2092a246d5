pkg_check_modules(store_engines REQUIRED IMPORTED_TARGET GLOBAL libdeflate libpq rdkafka sqlite3)

cadastre_library(store cadastre_base spdlog::spdlog PkgConfig::store_engines)
file(GLOB engine_sources CONFIGURE_DEPENDS */*.cc)
target_sources(cadastre_store PRIVATE ${engine_sources})
