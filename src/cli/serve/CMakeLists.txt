# A target of its own, so that no other command compiles with the server's headers.
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
cadastre_library(serve cadastre_api cadastre_auth cadastre_cluster cadastre_http cadastre_store
  cadastre_client cadastre_base PkgConfig::TOML spdlog::spdlog)
