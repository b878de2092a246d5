pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
cadastre_library(project cadastre_avro cadastre_json cadastre_protobuf cadastre_schema
  cadastre_base PkgConfig::TOML)
